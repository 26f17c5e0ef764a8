package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/atomicfile"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

func init() { commands = append(commands, newRecord) }

func newRecord() *cobra.Command {
	var flags suiteFlags
	var target, to string
	cmd := &cobra.Command{
		Use:   "record [SUITE] --target NAME --to FILE",
		Short: "Save a target's answers, so that the suite outlives the webhook",
		Long: `Record asks one target about every case, and saves its answers. A target with "recording: FILE" in
place of its manifests and webhook replays them. Nothing is written if a case gets no answer.

FILE is replaced only if it is a recording of the same target, and never by a partial run that
would lose some of its answers.

Exit status: 0 recorded; 2 bad input, or a request that got no answer.`,
		Example: `  unhook record --target webhook --to webhook.recording.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if to == "" {
				return errors.New("--to is missing; name the file to write, such as --to webhook.recording.json")
			}
			engine, err := flags.engine()
			if err != nil {
				return err
			}
			suite, err := flags.load(args, spec.AllowUnanswered())
			if err != nil {
				return err
			}
			name := cmp.Or(target, suite.Targets[0].Name)
			isBaseline := name == suite.Targets[0].Name
			if err := keepOnlyTarget(suite, name); err != nil {
				return err
			}
			old, err := recordingAt(to, name)
			if err != nil {
				return err
			}
			result, err := runSuite(cmd.Context(), suite, engine)
			if err != nil {
				return err
			}
			content, err := spec.Record(suite, result, name)
			if err != nil {
				return err
			}
			if err := old.allows(content, to, suite.Partial); err != nil {
				return err
			}
			if err := atomicfile.Write(to, content); err != nil {
				return err
			}
			for _, each := range result.Cases {
				if isBaseline && !each.Status.Holds() {
					_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "%s  It is recorded all the same, and check will fail on it.\n", report.Case(result, each))
				}
			}
			_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "recorded %s in %s (cases: %d)\n", name, to, len(result.Cases))
			return nil
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&target, "target", "", "the `name` of the target to record; by default the baseline")
	cmd.Flags().StringVar(&to, "to", "", "the `file` to write")
	return cmd
}

// keepOnlyTarget leaves the suite one target, so that the others need not even start.
func keepOnlyTarget(suite *spec.Suite, name string) error {
	var names []string
	for _, target := range suite.Targets {
		names = append(names, target.Name)
	}
	index := slices.Index(names, name)
	if index < 0 {
		return fmt.Errorf("no target is named %q; %s", name, wording.Suggest(name, names))
	}
	if target := suite.Targets[index]; target.Recording != "" {
		return source.Position(target.Position).Errorf("%s is itself a recording; record it where it still has its manifests and webhook", name)
	}
	suite.Targets, suite.Waivers = suite.Targets[index:index+1], nil
	suite.Gaps = slices.DeleteFunc(suite.Gaps, func(gap spec.Gap) bool { return gap.Target != name || gap.Kind != spec.KindCrash })
	return nil
}

// recordingIndex is what must be known of a recording before it is replaced.
type recordingIndex struct {
	Version int
	Target  string
	Cases   []struct{ Name, Request string }
}

// recordingAt returns what would be replaced, which is empty if nothing would.
func recordingAt(path, target string) (old recordingIndex, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return old, nil
	case err != nil:
		return old, err
	case info.IsDir():
		return old, fmt.Errorf("%s is a folder; name a file", path)
	case !info.Mode().IsRegular() || info.Size() == 0:
		return old, nil
	}
	file, err := source.Open(path)
	if err != nil {
		return old, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(file)
	switch {
	case err != nil:
		return old, err
	case json.Unmarshal(content, &old) != nil || old.Version == 0 || old.Target == "" || old.Cases == nil:
		return old, fmt.Errorf("%s is not a sound recording, so it is not overwritten; name another file, or remove it", path)
	case old.Target != target:
		return old, fmt.Errorf("%s holds the answers of %s, not of %s; name another file, or remove it", path, old.Target, target)
	}
	return old, nil
}

// allows says why content may not replace the old recording.
func (old recordingIndex) allows(content []byte, path string, partial bool) error {
	var next recordingIndex
	if err := json.Unmarshal(content, &next); err != nil {
		return err
	}
	if old.Version > next.Version {
		return fmt.Errorf("%s has format version %d, which a later unhook wrote; upgrade unhook, or name another file", path, old.Version)
	}
	answered := map[string]bool{}
	for _, c := range next.Cases {
		answered[c.Request] = true
	}
	for _, c := range old.Cases {
		if partial && !answered[c.Request] {
			return fmt.Errorf("this partial run would lose answers that %s holds, such as that to %q; leave out --run, --shard and --cases, or name another file", path, c.Name)
		}
	}
	return nil
}
