package generate

// boundaries is what is known of the edges of the targets' rules.
type boundaries struct {
	// walks holds the requests that lie on either side of an edge.
	walks queue
}
