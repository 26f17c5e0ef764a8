package specginkgo

import (
	"cmp"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/report"
)

// DescribeHunt declares one spec, with the label "hunt", which fails as `unhook hunt` does and with its report.
func DescribeHunt(text string, suite *spec.Suite, engine spec.Engine, options hunt.Options) bool {
	return ginkgo.It(text, ginkgo.Offset(1), ginkgo.Label("hunt"), func(ctx ginkgo.SpecContext) {
		found, err := hunt.Run(ctx, suite, engine, options)
		failOn(err)

		var written strings.Builder
		failOn(hunt.Write(&written, report.Text, found, report.Options{}))
		tell(found.Status(), written.String())
	})
}

// DescribeCover declares one spec, with the label "cover", which fails as `unhook cover` does and with its report.
// Here a Min of zero means 100, since the spec would pass with no rule pinned.
func DescribeCover(text string, suite *spec.Suite, engine spec.Engine, options cover.Options) bool {
	options.Min = cmp.Or(options.Min, 100)

	return ginkgo.It(text, ginkgo.Offset(1), ginkgo.Label("cover"), func(ctx ginkgo.SpecContext) {
		covered, err := cover.Run(ctx, suite, engine, options)
		failOn(err)

		var written strings.Builder
		failOn(cover.Write(&written, report.Text, covered, report.Options{}))
		tell(covered.Status(), written.String())
	})
}

// tell fails with a report, or else leaves it where `ginkgo -v` prints it.
func tell(status spec.Status, text string) {
	if !status.Holds() {
		ginkgo.Fail(text, 1)
	}
	ginkgo.GinkgoWriter.Print(text)
}

func failOn(err error) {
	if err != nil {
		ginkgo.Fail(err.Error(), 1)
	}
}
