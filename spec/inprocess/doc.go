// Package inprocess runs targets inside this process, with no binaries.
//
// It is the API server's own CRD handler and admission code over a map, so it
// answers as the release of Kubernetes in this module's go.mod does. What it
// cannot do faithfully, it refuses by name: built-in kinds, the authorizer,
// conversion webhooks, and webhooks that read from the cluster. Package envtest
// does all of those.
//
// It leaves klog as it finds it. The server's code logs there what goes wrong
// beside a verdict, such as a webhook that cannot be called.
//
// # How it works
//
// Each request is a dry run through the server's HTTP handler for custom resources,
// with no socket. Three things stand in for the rest of a cluster:
//
//   - In place of etcd, each request has a map with its old and given objects, over
//     one with the parameters of the manifests.
//   - In place of informers, namespaces and parameters are written straight into the
//     caches that admission reads, so those are never behind. A request that changes
//     them runs alone.
//   - The server's dispatchers run a fixed list of policies, each wrapped so that
//     every failure is seen, and not only the one that a client would be told.
package inprocess
