package main_test

import (
	"os"
	"strings"
	"testing"
)

func TestReportsAreWrittenThoughNobodyReadsTheOutput(t *testing.T) {
	t.Parallel()

	for _, test := range []struct {
		args   string
		status int
	}{
		{"check", 0},
		{"check --against loose.yaml", 1},
		{"hunt --tries 20", 0},
		{"cover --min 100", 1},
		{"audit -f cases/_base.yaml", 0},
	} {
		t.Run(test.args, func(t *testing.T) {
			dir := kilns(t)
			loose := strings.Replace(read(t, dir, "crd.yaml"), "self <= 1300", "self <= 1400", 1)
			must(t, files{"loose.yaml": loose}.writeTo(dir))

			reader, writer, err := os.Pipe()
			must(t, err)
			must(t, reader.Close())
			defer func() { must(t, writer.Close()) }()

			cmd := unhookCommand(dir, append(strings.Fields(test.args), "--report", "junit=report.xml")...)
			cmd.Stdout, cmd.Stderr = writer, writer

			if status, err := exitStatus(cmd.Run()); status != test.status || err != nil {
				t.Errorf("got the status %d and %v, want the run's own, %d", status, err, test.status)
			}
			wantIn(t, read(t, dir, "report.xml"), "</testsuites>")
		})
	}
}
