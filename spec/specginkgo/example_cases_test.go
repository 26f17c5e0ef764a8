package specginkgo_test

import (
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture/kilns"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/specginkgo"
	"github.com/unhook/unhook/spec/typed"
)

var _ = Describe("Kiln", Label("parity"), func() {
	hook := typed.Validator(scheme, &kilns.Kiln{}, kilns.Rules(1300))
	suite := typed.Must(typed.WithBaseline(typed.Must(spec.Load("testdata/unhook.yaml")), hook))

	specginkgo.DescribeSuite("has parity", suite, inprocess.Engine{})
	specginkgo.DescribeHunt("hides no difference", suite, inprocess.Engine{}, hunt.Options{Seed: 1, Tries: 100})
	specginkgo.DescribeCover("has its rules pinned", suite, inprocess.Engine{}, cover.Options{Min: 50})
})

var _ = It("has only tested code in docs/library.md", func() {
	read := func(paths ...string) (text string) {
		for _, path := range paths {
			content, err := os.ReadFile(path)
			Expect(err).NotTo(HaveOccurred())
			text += string(content)
		}
		return text
	}
	tested := read("example_test.go", "example_cases_test.go", "../typed/example_test.go")

	blocks := regexp.MustCompile("(?ms)^```go\n(.*?)^```$").FindAllStringSubmatch(read("../../docs/library.md"), -1)
	Expect(blocks).NotTo(BeEmpty())
	Expect(strings.Count(blocks[0][1], "\n")).To(BeNumerically("<=", 10), "the lines of the first test")
	for _, block := range blocks {
		Expect(tested).To(ContainSubstring(block[1]))
	}
})
