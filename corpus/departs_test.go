package corpus_test

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/corpus"
	"github.com/unhook/unhook/spec"
)

// causeRow matches the start of a row in the page's table of causes, such as "| Bounds | 30 |".
var causeRow = regexp.MustCompile(`(?m)^\| ([A-Z][a-z ]+) \| (\d+) \|`)

func TestThePageCountsTheCasesThatDepartByCause(t *testing.T) {
	page, err := os.ReadFile("../docs/karpenter.md")
	if err != nil {
		t.Fatal(err)
	}
	cases, err := spec.LoadCases(corpus.FS())
	if err != nil {
		t.Fatal(err)
	}

	listed := map[string]int{}
	for _, row := range causeRow.FindAllStringSubmatch(string(page), -1) {
		listed[row[1]], _ = strconv.Atoi(row[2])
	}

	labelled := map[string]int{}
	for _, c := range cases {
		cause, account, _ := strings.Cut(c.Note, ". ")
		_, isCause := listed[cause]

		switch departs := slices.Contains(c.Labels, "departs"); {
		case departs && (!isCause || !strings.Contains(account, "Karpenter")):
			t.Errorf("%s: start the note with a cause from docs/karpenter.md, and say what Karpenter did", c.Position)
		case departs:
			labelled[cause]++
		case isCause:
			t.Errorf("%s: the note names the cause %q; add the label departs", c.Position, cause)
		}
	}

	if diff := cmp.Diff(listed, labelled); diff != "" || len(listed) == 0 {
		t.Errorf("the table of causes is not the corpus's; -docs/karpenter.md +cases:\n%s", diff)
	}
}
