// Package deploy has no code. Its folder holds the Helm chart, the Kustomize
// base and components, and the Containerfile; its tests render and run them.
package deploy
