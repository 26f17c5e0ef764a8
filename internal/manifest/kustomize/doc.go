// Package kustomize renders a kustomization with kustomize's own library, as `kustomize build` does with no flags.
//
// That library fetches whatever remote name it is given, and has no setting to stop it. So [In] first
// follows every name that a kustomization leads to, and refuses those that are remote. It also finds the
// common mistakes there, since kustomize's errors have no lines.
//
// [Kustomization.Build] returns each object under the name of the file that it came from, with each
// field on the line where it is written there. What a patch adds stands on the line of its neighbour.
package kustomize
