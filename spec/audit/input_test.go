package audit_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/audit"
	"github.com/unhook/unhook/spec/inprocess"
)

func TestAnExportThatFailedIsAnError(t *testing.T) {
	input := kiln("name: east", 1000) + "---\n{apiVersion: v1, kind: Status, status: Failure, message: it is forbidden}"

	NewWithT(t).Expect(run(t, kilns(t), input).Report.FindingsOf(audit.FindingUnreadable)).To(ConsistOf(
		And(HaveField("Status", spec.StatusError), HaveField("Message", ContainSubstring("it is forbidden")))))
}

func TestInputsWithNoObjectsAreNamed(t *testing.T) {
	g := NewWithT(t)
	folder := t.TempDir()
	for name, text := range map[string]string{"a.yaml": kiln("name: east", 1000), "b.json": "", "c.yaml": "# none\n"} {
		g.Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}

	options := audit.Options{Paths: []string{folder, "-"}, Stdin: strings.NewReader("")}
	result, err := audit.Run(t.Context(), kilns(t), inprocess.Engine{}, options)

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(result.Report.NotShown).To(ContainElement(
		HaveField("Message", MatchRegexp(`no objects: \S+b.json, \S+c.yaml, stdin$`))))
}
