package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// suiteFlags choose the cases, the targets and the engine. Every command that runs a suite has them.
type suiteFlags struct {
	engineName string
	kubernetes []string
	cases      []string
	against    []string
	run        string
	shard      string
}

func (f *suiteFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.engineName, "engine", "", "inprocess (the default, which needs no binaries) or envtest (a real kube-apiserver)")
	flags.StringSliceVar(&f.kubernetes, "kubernetes", nil, "server `versions`, such as 1.30,1.34; implies --engine envtest")
	flags.StringArrayVar(&f.cases, "cases", nil, "use the case files at this `path` in place of the suite's; repeatable")
	flags.StringArrayVar(&f.against, "against", nil, "compare the baseline with one target, named against, made of the manifests at this `path`; repeatable")
	flags.StringVar(&f.run, "run", "", "only the cases whose name, or \"file: name\", matches this `regexp`")
	flags.StringVar(&f.shard, "shard", "", "only part I of N, written `I/N` and counted from 1")
	cmd.Args = cobra.MaximumNArgs(1)
}

// load reads the suite that args name, and narrows it as the flags say.
func (f *suiteFlags) load(args []string, options ...spec.LoadOption) (*spec.Suite, error) {
	path := "."
	if len(args) > 0 {
		path = args[0]
	}
	if len(f.cases) > 0 {
		options = append(options, spec.WithCases(f.cases...))
	}
	if f.run != "" {
		pattern, err := regexp.Compile(f.run)
		if err != nil {
			return nil, fmt.Errorf("--run is no regular expression: %w", err)
		}
		options = append(options, spec.WithOnly(func(file, name string) bool { return pattern.MatchString(name) || pattern.MatchString(file+": "+name) }))
	}
	suite, err := spec.Load(path, options...)
	if err != nil {
		return nil, err
	}
	if len(f.against) > 0 {
		if err := compareAgainst(suite, f.against); err != nil {
			return nil, err
		}
	}
	if f.run != "" && len(suite.Cases) == 0 {
		return nil, fmt.Errorf("--run %q matches no case; it is held against each name, and against \"file: name\"", f.run)
	}
	if f.shard != "" {
		return takeShard(suite, f.shard)
	}
	return suite, nil
}

// compareAgainst replaces the candidates with one made of the manifests at paths.
func compareAgainst(suite *spec.Suite, paths []string) error {
	against := spec.Target{Name: "against"}
	baseline := suite.Targets[0]
	if baseline.Name == against.Name {
		return errors.New("--against adds a target named against, and the baseline has that name; rename the baseline")
	}
	for _, path := range paths {
		if _, err := (source.Files{}).Expand(path); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		against.Manifests = append(against.Manifests, spec.Manifest{Path: path})
	}
	suite.Targets, suite.Partial = []spec.Target{baseline, against}, true
	suite.Gaps = slices.DeleteFunc(suite.Gaps, func(gap spec.Gap) bool { return gap.Target != baseline.Name })
	suite.Waivers = slices.DeleteFunc(suite.Waivers, func(waiver spec.Waiver) bool { return waiver.Target != "" && waiver.Target != baseline.Name })
	return nil
}

// takeShard deals the cases out in turn, so that shards are of one size.
func takeShard(suite *spec.Suite, shard string) (*spec.Suite, error) {
	var part, parts int
	if _, err := fmt.Sscanf(shard, "%d/%d", &part, &parts); err != nil || shard != fmt.Sprintf("%d/%d", part, parts) || part < 1 || part > parts {
		return nil, fmt.Errorf("--shard cannot be %q; write I/N with I from 1 to N, such as 2/4", shard)
	}
	total, index := len(suite.Cases), -1
	suite = suite.Filter(func(spec.Case) bool {
		index++
		return index%parts == part-1
	})
	if len(suite.Cases) == 0 {
		return nil, fmt.Errorf("--shard %s holds no case, since there are only %d; use fewer shards", shard, total)
	}
	return suite, nil
}

var kubernetesVersion = regexp.MustCompile(`^v?1\.\d+(\.\d+)?$`)

// engines returns one engine for each version in --kubernetes, or else the one that --engine names.
func (f *suiteFlags) engines() ([]spec.Engine, error) {
	names := []string{"inprocess", "envtest"}
	switch {
	case f.engineName != "" && !slices.Contains(names, f.engineName):
		return nil, fmt.Errorf("--engine cannot be %q; %s", f.engineName, wording.Suggest(f.engineName, names))
	case f.engineName == "inprocess" && len(f.kubernetes) > 0:
		return nil, errors.New("--kubernetes needs real servers; leave out --engine inprocess")
	case f.engineName != "envtest" && len(f.kubernetes) == 0:
		return []spec.Engine{inprocess.Engine{}}, nil
	case len(f.kubernetes) == 0:
		return []spec.Engine{envtest.Engine{}}, nil
	}
	var engines []spec.Engine
	for _, version := range f.kubernetes {
		if version = strings.TrimSpace(version); !kubernetesVersion.MatchString(version) {
			return nil, fmt.Errorf("--kubernetes cannot be %q; write versions such as 1.30,1.34", version)
		}
		engines = append(engines, envtest.Engine{Kubernetes: strings.TrimPrefix(version, "v")})
	}
	return engines, nil
}

// engine is for the commands that run on one version.
func (f *suiteFlags) engine() (spec.Engine, error) {
	engines, err := f.engines()
	if err != nil {
		return nil, err
	}
	if len(engines) > 1 {
		return nil, errors.New("only check runs on several versions; give --kubernetes one")
	}
	return engines[0], nil
}
