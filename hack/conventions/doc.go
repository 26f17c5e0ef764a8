// Package conventions has no code. Its tests hold the repository to the rules that
// no linter can: the layers of docs/architecture.md, and the layout.
package conventions
