package crdschema

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Walk visits every schema of every version, branches included, parents first and in a fixed order.
// It writes nothing, so several goroutines may walk one CRD.
func Walk(crd *apiextensionsv1.CustomResourceDefinition, visit func(*Node)) {
	for _, root := range Roots(crd) {
		root.walk(visit)
	}
}

// Edit is as [Walk], and keeps in the CRD what change does to a node's Schema.
// It visits the schemas that the CRD had at the start, so change may not add or remove any.
func Edit(crd *apiextensionsv1.CustomResourceDefinition, change func(*Node)) {
	Walk(crd, func(n *Node) {
		change(n)

		// A map holds its properties by value, so the node has a copy. Any other node points into the CRD.
		if n.Role == Property {
			n.Parent.Schema.Properties[n.Name] = *n.Schema
		}
	})
}

func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, next := range slices.Concat(n.Children(), n.Branches) {
		next.walk(visit)
	}
}
