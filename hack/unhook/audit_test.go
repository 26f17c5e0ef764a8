package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
)

func auditKiln(name, fields string) string {
	return fmt.Sprintf("{apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: %s}, spec: {fuel: gas, %s}}\n", name, fields)
}

// auditStored is a kiln as a cluster has it.
func auditStored(name, fields string) string {
	metadata := ", namespace: yard, uid: 1b4e28ba-2fa1-41d2-883f-0016d3cca427, resourceVersion: '7', generation: 3, " +
		"creationTimestamp: '2024-01-01T00:00:00Z', finalizers: [example.com/ash], managedFields: [{manager: kubectl}]"
	return strings.Replace(auditKiln(name+metadata, fields), "}}\n", "}, status: {firing: true}}\n", 1)
}

const auditOther = "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}\n"

func auditRun(t *testing.T, dir, input string, args ...string) ran {
	t.Helper()
	cmd := unhookCommand(dir, append([]string{"audit", "-f", "-"}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	return finish(t, cmd)
}

func TestAuditFindsObjectsThatWouldGetStuck(t *testing.T) {
	dir := kilns(t)
	export := "apiVersion: v1\nitems:\n- " + auditStored("hot", "heat: 2000, shelves: 3") + "- " + auditOther + "- " + auditStored("cool", "shelves: 3") + "kind: List\n"
	for _, engine := range []string{"inprocess", "envtest"} {
		report := mailroomReport(t, auditRun(t, dir, export, "-o", "json", "--engine", engine).want(t, 1, "judged 2 of 3 objects", "1 ConfigMap"))
		var got []string
		for _, c := range report.Cases {
			got = append(got, fmt.Sprintf("%s %s %s %s %s", c.Position, c.Name, c.Outcomes["webhook"].Verdict, c.Outcomes["cel"].Verdict, c.Outcomes["policy"].Verdict))
		}
		want := []string{ // only CRD rules ratchet
			"stdin:3 Kiln yard/hot: create rejected rejected rejected",
			"stdin:3 Kiln yard/hot: unchanged update rejected accepted rejected",
			"stdin:3 Kiln yard/hot: finalizer removal rejected accepted rejected",
			"stdin:3 Kiln yard/hot: status write accepted accepted accepted",
			"stdin:3 Kiln yard/hot: deletion accepted accepted accepted",
		}
		for _, trial := range []string{"create", "unchanged update", "finalizer removal", "status write", "deletion"} {
			want = append(want, "stdin:5 Kiln yard/cool: "+trial+" accepted accepted accepted")
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n%s\nwant:\n%s", engine, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		if slices.ContainsFunc(report.Findings, func(f spec.Finding) bool { return f.Kind == "changed" }) {
			t.Errorf("%s: what the server sets is reported as a change: %+v", engine, report.Findings)
		}
	}
}

func TestAuditTriesTheStatusAndTheDeletion(t *testing.T) {
	dir := kilns(t, "policy.yaml", "operations: [CREATE, UPDATE], resources: [kilns]}", "operations: [UPDATE], resources: [kilns/status]}\n"+
		"      - {apiGroups: [pottery.example.com], apiVersions: [v1], operations: [DELETE], resources: [kilns]}",
		"policy.yaml", "  validations:\n", "  validations:\n    - {expression: '!oldObject.status.firing'}\n",
		"policy.yaml", `"oldObject == null ||`, `"object == null ||`, "policy.yaml", `"object.spec.?heat`, `"oldObject.spec.?heat`)
	auditRun(t, dir, auditStored("lit", "shelves: 3")).want(t, 1, "3 pass, 2 fail", "would refuse to write its status", "would refuse to delete it")
}

func TestAuditChanges(t *testing.T) {
	auditRun(t, kilns(t), auditKiln("bare", "heat: 1")).want(t, 0, "stdin:1", "webhook and cel and policy would change Kiln bare: set spec.shelves to 3", "1 case")
	dir := kilns(t)
	mailroomWrite(t, dir, "next.yaml", mailroomEdit(t, mailroomRead(t, dir, "crd.yaml"), "default: 3", "default: 4"))
	auditRun(t, dir, auditKiln("bare", "heat: 1"), "--against", "next.yaml").want(t, 1, "against would change Kiln bare: set spec.shelves to 4")
}

func TestAuditDropsUnknownFieldsOfStoredObjectsAsAServerDoes(t *testing.T) {
	auditRun(t, kilns(t), auditStored("old", "shelves: 3, flue: tall")).want(t, 1, "4 pass, 1 fail", "would refuse to create it", "drop spec.flue")
}

func TestAuditIsNotExcusedByAGap(t *testing.T) {
	dir := kilns(t, "policy.yaml", "<= 1300", "<= 1000",
		"unhook.yaml", "targets:", "gaps: [{target: policy, kind: verdict, field: spec.heat, message: at most, reason: It is stricter.}]\ntargets:")
	auditRun(t, dir, auditKiln("warm", "heat: 1200")).want(t, 1, "policy would refuse to create it")
}

func TestAuditReadsFilesAndFoldersWithNoCases(t *testing.T) {
	dir := kilns(t, "unhook.yaml", "cases: [cases]\n", "")
	input := project(t, map[string]string{
		"folder/a.yaml": auditKiln("a", "shelves: 1") + "---\n" + auditKiln("b", "shelves: 1"), "folder/kustomization.yaml": "resources: [a.yaml]\n", "folder/README": "text",
		"c.json": `{"apiVersion": "pottery.example.com/v1", "kind": "Kiln", "metadata": {"generateName": "c-"}, "spec": {"fuel": "gas", "shelves": 1, "heat": 1200.0}}`,
	})
	if r := unhook(t, input, "audit", dir, "-f", "folder", "-f", "c.json", "-f", "folder/a.yaml").want(t, 0, "3 pass"); strings.Contains(r.stdout, "would change") {
		t.Errorf("a generated name is reported as a change:\n%s", r.stdout)
	}
}

func TestAuditNeverPassesWhatItDidNotJudge(t *testing.T) {
	dir, good := kilns(t), auditKiln("good", "shelves: 1")
	auditRun(t, dir, "").want(t, 2, "nothing to judge", "no objects")
	auditRun(t, dir, "{apiVersion: v1, kind: List, items: []}").want(t, 2, "nothing to judge")
	auditRun(t, dir, auditOther).want(t, 2, "only 1 ConfigMap", "Kiln.pottery.example.com")
	auditRun(t, dir, good+"---\na: b: c\n").want(t, 2, "stdin:3", "not valid YAML", "1 pass")
	auditRun(t, dir, "apiVersion: v1\nitems:\n- "+good).want(t, 2, "cut short")
	auditRun(t, dir, strings.Replace(good, "/v1", "/v2", 1)).want(t, 2, "does not serve")
	auditRun(t, dir, good+"---\n"+strings.Replace(good, "Kiln", "KILN", 1)).want(t, 2, "stdin:3", "did you mean Kiln.pottery.example.com?")
	auditRun(t, dir, good+"---\n"+strings.Replace(good, "pottery", "potery", 1)).want(t, 2, "did you mean Kiln.pottery.example.com?")
	auditRun(t, dir, good+"---\n"+strings.Replace(good, "Kiln", "Wheel", 1)).want(t, 0, "1 Wheel")
	auditRun(t, dir, good, "--run", "x").want(t, 2, "leave out")
	unhook(t, dir, "audit").want(t, 2, "-f")
	unhook(t, dir, "audit", "-f", "absent.yaml").want(t, 2, "absent.yaml: no such file")
}

func TestAuditSaysThatItDoesNotSeeNamespaces(t *testing.T) {
	dir := kilns(t, "policy.yaml", "  matchConstraints:\n", "  matchConstraints:\n    namespaceSelector: {matchLabels: {fired: often}}\n")
	auditRun(t, dir, auditKiln("good", "shelves: 1")).want(t, 0, "a rule depends on namespaces")
}

func TestAuditWritesCases(t *testing.T) {
	dir := kilns(t)
	auditRun(t, dir, auditKiln("good", "shelves: 1"), "--write", "found.yaml").want(t, 0, "was not written")
	if _, err := os.Stat(filepath.Join(dir, "found.yaml")); err == nil {
		t.Fatal("a file was written with no cases")
	}
	hot := auditStored("hot", "heat: 2000")
	auditRun(t, dir, hot, "--write", "found.yaml").want(t, 1, "wrote found.yaml")
	unhook(t, dir, "check", "--cases", "found.yaml").want(t, 1, "finalizer removal", "cel accepts what webhook rejects", "1 pass, 3 fail")
	written := mailroomRead(t, dir, "found.yaml")
	auditRun(t, dir, auditKiln("other", "heat: 3000"), "--write", "found.yaml").want(t, 2, "never overwritten")
	if mailroomRead(t, dir, "found.yaml") != written {
		t.Error("found.yaml was overwritten")
	}
}
