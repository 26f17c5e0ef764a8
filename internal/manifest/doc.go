// Package manifest reads a target's manifests, and sorts out what admission needs.
//
// [Read] turns the target's entries into objects. An entry is data, a command, or a
// path; a folder with a kustomization stands for what kustomize makes of it.
//
// [Load] makes a [Bundle] of those objects, in these steps:
//
//  1. CRDs, registrations, policies and bindings are decoded into their v1 types.
//  2. They get the server's defaults, and are refused where a server would refuse
//     them. CRDs and CEL expressions are left for the engines to check.
//  3. Of the other objects, those that admission can read are kept as data.
//  4. What would enforce nothing, such as a policy with no binding, becomes a finding.
//
// Kubernetes has a validating and a mutating form of each thing, with no common type.
// [Hook], [Policy] and [Binding] are views of either form. [Bundle.Setup] says which
// requests each of them is registered for.
package manifest
