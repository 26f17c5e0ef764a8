package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/unhook/unhook/internal/atomicfile"
)

// Record returns the named target's outcomes in a report of this suite, as a
// file for [Target.Recording]. It refuses a run in which that target gave an
// error, or in which its answers do not count; see [TargetReport.Trust].
func Record(suite *Suite, report *Report, target string) ([]byte, error) {
	file, err := newRecording(suite, report, target)
	if err != nil {
		return nil, err
	}
	return file.encode()
}

// RecordFile runs the named target alone, and saves what [Record] makes of the
// run at path. It replaces only a recording of the same target, and never with
// a partial run that would lose some of its answers.
func RecordFile(
	ctx context.Context, suite *Suite, engine Engine, target, path string, options ...RunOption,
) (*Report, error) {
	suite, err := suite.Select(target)
	if err != nil {
		return nil, err
	}
	if only := suite.Targets[0]; only.Recording != "" {
		return nil, only.errorf(
			"%s is itself a recording; record it where it still has its manifests and webhook", target)
	}

	old, err := recordingToReplace(path, target)
	if err != nil {
		return nil, err
	}

	report, err := Run(ctx, suite, engine, options...)
	if err != nil {
		return nil, err
	}
	file, err := newRecording(suite, report, target)
	if err != nil {
		return nil, err
	}

	if name, lost := old.firstNotIn(file); lost && suite.Partial {
		return nil, fmt.Errorf("this partial run would lose answers that %s holds, such as that to %q; "+
			"leave out --run, --shard and --cases, or name another file", path, name)
	}

	content, err := file.encode()
	if err != nil {
		return nil, err
	}
	return report, atomicfile.Write(path, content)
}

func newRecording(suite *Suite, report *Report, target string) (recording, error) {
	ran, ok := report.Target(target)
	if !ok || len(report.Cases) != len(suite.Cases) {
		return recording{}, fmt.Errorf("the report is not of this suite's target %s", target)
	}

	file := recording{Version: recordingVersion, Target: target, Kubernetes: ran.Kubernetes}
	for _, enforcer := range ran.Enforcers {
		enforcer.Position = Position{}
		file.Enforcers = append(file.Enforcers, enforcer)
	}
	for _, crd := range ran.CRDs {
		crd.Position = Position{}
		file.CRDs = append(file.CRDs, crd)
	}
	file.NotShown = caveatsToRecord(report, target)

	for i, c := range suite.Cases {
		outcome := report.Cases[i].Outcomes[target]
		// Why a target did not start is among its doubts, and says more than its outcomes do.
		if !outcome.Answered() && ran.Err == nil {
			return recording{}, c.errorf(
				"nothing was recorded, since %s gave no answer to %q: %s", target, c.Name, outcome.Message)
		}

		file.Cases = append(file.Cases, recordedCase{
			File: relative(suite.File, c.File), Name: c.Name,
			Request: c.Request.complete(suite).digest(), Outcome: outcome,
		})
	}
	slices.SortStableFunc(file.Cases, func(a, b recordedCase) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Name, b.Name))
	})

	if err := report.Trust(target); err != nil {
		return recording{}, fmt.Errorf("nothing was recorded, since the answers of %s cannot be trusted:\n%w",
			target, err)
	}
	if err := file.check(); err != nil {
		return recording{}, fmt.Errorf("nothing was recorded, since %s does not always answer alike: %w", target, err)
	}

	return file, nil
}

// caveatsToRecord returns what is not shown of a target, and takes the target itself to know.
func caveatsToRecord(report *Report, target string) []Finding {
	kinds := []FindingKind{
		FindingPartial, FindingUnreached, FindingUnexercised, FindingNeverObjected, FindingIdle, FindingInvalidBase,
		FindingDryRun, FindingStrippedConversion,
		FindingUnseenSource, FindingRejections, FindingUnlisted, FindingDefaults,
	}

	var caveats []Finding
	for _, finding := range report.NotShown {
		if (finding.Target == target || finding == partialRun) && slices.Contains(kinds, finding.Kind) {
			finding.Target, finding.Position = "", Position{}
			caveats = append(caveats, finding)
		}
	}
	return caveats
}

// relative names file as seen from the suite, so that a recording is the same on every machine.
func relative(suite, file string) string {
	from, errFrom := filepath.Abs(filepath.Dir(suite))
	to, errTo := filepath.Abs(file)
	path, err := filepath.Rel(from, to)
	if file == "" || errors.Join(errFrom, errTo, err) != nil {
		return file
	}

	return filepath.ToSlash(path)
}

// recordingToReplace returns what writing to path would replace, which is empty if that loses nothing.
func recordingToReplace(path, target string) (recording, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return recording{}, nil
	case err != nil:
		return recording{}, err
	case info.IsDir():
		return recording{}, fmt.Errorf("%s is a folder; name a file", path)
	case !info.Mode().IsRegular() || info.Size() == 0:
		return recording{}, nil
	}

	old, err := readRecording(path)
	switch {
	case errors.Is(err, errDamagedRecording) || (err == nil && (old.Target == "" || old.Cases == nil)):
		err = fmt.Errorf("%s is %w, so it is not overwritten; name another file, or remove it",
			path, errDamagedRecording)
	case err == nil && old.Target != target:
		err = fmt.Errorf("%s holds the answers of %s, not of %s; name another file, or remove it",
			path, old.Target, target)
	}

	return old, err
}

// firstNotIn returns the name of a case whose request other does not answer, if there is one.
func (r recording) firstNotIn(other recording) (string, bool) {
	answered := map[string]bool{}
	for _, c := range other.Cases {
		answered[c.Request] = true
	}

	for _, c := range r.Cases {
		if !answered[c.Request] {
			return c.Name, true
		}
	}
	return "", false
}
