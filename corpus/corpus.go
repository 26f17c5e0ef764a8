// Package corpus holds the cases that specify Karpenter's v1beta1 NodePool,
// NodeClaim and EC2NodeClass, for other modules to run against their own targets:
//
//	cases, err := spec.LoadCases(corpus.FS(), "nodepool")
package corpus

import (
	"embed"
	"io/fs"
)

// With no "all:", the bases would be left out, since their names start with _.
//
//go:embed all:nodepool all:nodeclaim all:ec2nodeclass
var files embed.FS

// FS returns the case files, in the folders nodepool, nodeclaim and ec2nodeclass.
func FS() fs.FS { return files }
