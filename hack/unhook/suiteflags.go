package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/lists"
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
	labels     []string
	shard      string
}

var engineNames = []string{"inprocess", "envtest"}

func (f *suiteFlags) addTo(cmd *cobra.Command) {
	cmd.Args = cobra.MaximumNArgs(1)

	flags := cmd.Flags()
	flags.StringVar(&f.engineName, "engine", "",
		"inprocess (no binaries) or envtest (a real kube-apiserver); by default the suite's engine, or inprocess")
	flags.StringSliceVar(&f.kubernetes, "kubernetes", nil,
		"server `versions`, such as 1.30,1.34; implies --engine envtest")
	flags.StringArrayVar(&f.cases, "cases", nil,
		"use the case files at this `path` in place of the suite's; repeatable")
	flags.StringArrayVar(&f.against, "against", nil,
		"compare the baseline with one target, named against, made of the manifests at this `path`; repeatable")
	flags.StringVar(&f.run, "run", "",
		"only the cases whose name, or \"file: name\", matches this regular `expression`")
	flags.StringSliceVar(&f.labels, "label", nil,
		"only the cases that have one of these `labels`; '!label' leaves its cases out")
	flags.StringVar(&f.shard, "shard", "", "only part I of N, written `I/N` and counted from 1")
}

// prepare returns the suite that args name, and the one engine to run it on.
func (f *suiteFlags) prepare(args []string, options ...spec.LoadOption) (*spec.Suite, spec.Engine, error) {
	versions, err := f.versions()
	if err != nil {
		return nil, nil, err
	}
	if len(versions) > 1 {
		return nil, nil, errors.New("only check runs on several versions; give --kubernetes one")
	}

	suite, err := f.load(args, options...)
	if err != nil {
		return nil, nil, err
	}
	return suite, f.engine(suite, versions), nil
}

// load reads the suite that args name, and narrows it as the flags say.
func (f *suiteFlags) load(args []string, options ...spec.LoadOption) (*spec.Suite, error) {
	if len(f.cases) > 0 {
		options = append(options, spec.WithCases(f.cases...))
	}
	if f.run != "" {
		pattern, err := regexp.Compile(f.run)
		if err != nil {
			return nil, fmt.Errorf("--run is no regular expression: %w%s", err, literally(f.run))
		}
		options = append(options, spec.WithOnly(func(file, name string) bool {
			return pattern.MatchString(name) || pattern.MatchString(file+": "+name)
		}))
	}

	suite, err := spec.Load(pathIn(args), options...)
	if err != nil {
		return nil, err
	}
	return f.narrow(suite)
}

// pathIn returns a command's one argument, which is by default the working folder.
func pathIn(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

func (f *suiteFlags) narrow(suite *spec.Suite) (*spec.Suite, error) {
	var err error
	if len(f.against) > 0 {
		manifests := lists.Map(f.against, func(path string) spec.Manifest { return spec.Manifest{Path: path} })

		suite, err = suite.Against(manifests...)
		if err != nil {
			return nil, fmt.Errorf("--against: %w", err)
		}
	}

	if f.run != "" && len(suite.Cases) == 0 {
		return nil, fmt.Errorf("--run %q matches no case; it is a regular expression, "+
			"which is held against each name, and against \"file: name\"%s", f.run, literally(f.run))
	}
	if len(f.labels) > 0 {
		suite, err = suite.Labelled(f.labels...)
		if err != nil {
			return nil, fmt.Errorf("--label: %w", err)
		}
	}
	if f.shard == "" {
		return suite, nil
	}

	part, parts, ok := parseShard(f.shard)
	if !ok {
		return nil, fmt.Errorf("--shard cannot be %q; write I/N with I from 1 to N, such as 2/4", f.shard)
	}

	suite, err = suite.Shard(part, parts)
	if err != nil {
		return nil, fmt.Errorf("--%w", err) // the error starts with the word "shard"
	}
	return suite, nil
}

// literally is the advice for a name that was pasted as it is, with its brackets and dots.
func literally(pattern string) string {
	if quoted := regexp.QuoteMeta(pattern); quoted != pattern {
		return fmt.Sprintf("; for that very text, write '%s'", quoted)
	}
	return ""
}

func parseShard(shard string) (part, parts int, ok bool) {
	_, err := fmt.Sscanf(shard, "%d/%d", &part, &parts)
	isExact := err == nil && shard == fmt.Sprintf("%d/%d", part, parts)

	return part, parts, isExact && part >= 1 && part <= parts
}

// engine returns the one that the flags choose, or else the suite. There is at most one version.
func (f *suiteFlags) engine(suite *spec.Suite, versions []string) spec.Engine {
	switch {
	case len(versions) == 1:
		return realServer(versions[0])
	case cmp.Or(f.engineName, suite.Engine) == "envtest":
		return realServer("")
	}
	return inprocess.Engine{}
}

// realServer returns the envtest engine of a version, or of the default one for "".
func realServer(kubernetes string) spec.Engine {
	return envtest.Engine{Kubernetes: kubernetes, Log: os.Stderr}
}

var kubernetesVersion = regexp.MustCompile(`^v?1\.\d+(\.\d+)?$`)

// versions checks --engine and --kubernetes, and returns the versions with no leading v.
func (f *suiteFlags) versions() ([]string, error) {
	if f.engineName != "" && !slices.Contains(engineNames, f.engineName) {
		return nil, fmt.Errorf("--engine cannot be %q; %s", f.engineName, wording.Suggest(f.engineName, engineNames))
	}
	if f.engineName == "inprocess" && len(f.kubernetes) > 0 {
		return nil, errors.New("--kubernetes needs real servers; leave out --engine inprocess")
	}

	var versions []string
	for _, version := range lists.Map(f.kubernetes, strings.TrimSpace) {
		if !kubernetesVersion.MatchString(version) {
			return nil, fmt.Errorf("--kubernetes cannot be %q; write versions such as 1.30,1.34", version)
		}
		versions = append(versions, strings.TrimPrefix(version, "v"))
	}

	return versions, nil
}
