package main_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec/matrix"
)

func TestMatrixOnRealServers(t *testing.T) {
	// No server before 1.29 knows quantity().
	dir := kilns(t, "crd.yaml", "rule: self <= 1300", `rule: "self <= quantity('1300').asInteger()"`)
	formats := []string{"json", "junit", "markdown", "github"}
	args := []string{"check", "--kubernetes", "1.34,1.23,1.25"}
	for _, format := range formats {
		args = append(args, "--report", format+"="+format+".out")
	}
	text := unhook(t, dir, args...).want(t, 1, "cel can replace webhook from Kubernetes 1.34.", "policy can replace webhook from Kubernetes 1.34.")
	if !strings.Contains(strings.Join(strings.Fields(text.stdout), " "), "1.23 holds rules silently dropped not served 1.25 holds CRD refused not served 1.34 holds holds holds") {
		t.Errorf("the table is wrong:\n%s", text.stdout)
	}
	ran{stdout: mailroomRead(t, dir, "markdown.out")}.want(t, 0, "## unhook: FAIL", "| 1.25 | holds | CRD refused | not served |", "quantity")
	ran{stdout: mailroomRead(t, dir, "github.out")}.want(t, 0, "::error file=crd.yaml,line=1,", "on 1.23", "from Kubernetes 1.34")

	var report struct {
		Matrix []matrix.Target
		Cases  []struct{ Kubernetes, Status string }
	}
	if err := json.Unmarshal([]byte(mailroomRead(t, dir, "json.out")), &report); err != nil {
		t.Fatal(err)
	}
	var statuses []string
	for _, c := range report.Cases {
		statuses = append(statuses, c.Kubernetes+" "+c.Status)
	}
	slices.Sort(statuses)
	if got := fmt.Sprint(len(statuses), slices.Compact(statuses)); got != "15 [1.23 fail 1.23 pass 1.25 pass 1.34 pass]" || report.Matrix[1].Since != "1.34" {
		t.Errorf("got the cases %s, and %+v", got, report.Matrix)
	}
	var junit struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	// Two cases and the finding fail on 1.23. What does not start is no error.
	if err := xml.Unmarshal([]byte(mailroomRead(t, dir, "junit.out")), &junit); err != nil || junit.Failures != 3 || junit.Errors != 0 {
		t.Errorf("got %+v, %v", junit, err)
	}
}
