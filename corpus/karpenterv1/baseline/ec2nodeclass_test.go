package baseline

import (
	"log"
	"testing"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
)

// beforeExit is a log that panics, and so keeps log.Fatalf from ending the test.
type beforeExit struct{}

func (beforeExit) Write(message []byte) (int, error) { panic(string(message)) }

func TestAnAliasIsRefusedIfKarpenterWouldExit(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(beforeExit{})

	exits := func(terms []awsv1.AMISelectorTerm) (exited bool) {
		defer func() { exited = recover() != nil }()
		(&awsv1.EC2NodeClass{Spec: awsv1.EC2NodeClassSpec{AMISelectorTerms: terms}}).Alias()
		return false
	}

	aliases := []string{
		"", "@", "al2", "al2@", "al2@v1", "al2@@", "al2023@v1@v2", "al2023@latest", "AL2023@latest", "ubuntu@latest",
		"custom@latest", "bottlerocket@v1", "windows2019@latest", "windows2022@latest", "windows2025@latest@latest",
	}
	for _, first := range aliases {
		for _, second := range aliases {
			terms := []awsv1.AMISelectorTerm{{Alias: first}, {Alias: second}}
			if refused, want := checkAlias(terms) != nil, exits(terms); refused != want {
				t.Errorf("%q then %q: refused is %t, and exits is %t", first, second, refused, want)
			}
		}
	}
}
