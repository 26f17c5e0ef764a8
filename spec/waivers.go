package spec

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wildcard"
)

// Waiver excuses what no input could show. Each of its keys narrows it.
//
// With Path, Rule or Change it is for package cover, and excuses a weakening of a rule. With
// Source, Function or Message it excuses a [Rejection] that is unreached or masked.
type Waiver struct {
	Position
	Target string
	// Path is the rule's path, in which * stands for any text.
	Path string
	// Rule and Change are substrings of the rule and of the weakening.
	Rule, Change string
	Reason       string

	// Source is the end of a Go file's path, and Function a function's name. In both, * stands for any text.
	Source, Function string
	// Message is a substring of the rejection's.
	Message string
}

// isOfRejections tells the two kinds of waiver apart.
func (w Waiver) isOfRejections() bool { return w.Source+w.Function+w.Message != "" }

func (s *Suite) validateWaiver(w Waiver) error {
	var errs []error
	if w.Target != "" && !slices.Contains(s.targetNames(), w.Target) {
		errs = append(errs, s.noSuchTarget(w.Position, w.Target))
	}

	switch {
	case w.isOfRejections() && w.Path+w.Rule+w.Change != "":
		errs = append(errs, w.errorf("a waiver is of a rule, by path, rule and change, "+
			"or of a rejection, by file, function and message; make this one two"))
	case !w.isOfRejections() && w.Path == "" && w.Rule == "":
		errs = append(errs, w.errorf("this waiver would excuse every rule; give it a path or a rule, "+
			"or for a rejection a file, a function or a message"))
	}

	if strings.TrimSpace(w.Reason) == "" {
		errs = append(errs, w.errorf("a waiver needs a reason; say why no input could notice the change"))
	}

	return errors.Join(errs...)
}

// names reports whether a waiver is about a rejection, whatever its status.
func (w Waiver) names(r Rejection) bool {
	// A path may be written from the module's root, or from the suite's folder.
	end := path.Clean("/" + filepath.ToSlash(w.Source))
	file, _ := filepath.Abs(r.File) // it was made relative by the same folder

	_, method, _ := strings.Cut(r.Function, ".")
	hasFunction := w.Function == "" || wildcard.Match(w.Function, r.Function) || wildcard.Match(w.Function, method)
	hasFile := w.Source == "" || wildcard.Match("*"+end, filepath.ToSlash(file))
	hasTarget := w.Target == "" || w.Target == r.Target

	return w.isOfRejections() && hasTarget && hasFile && hasFunction && strings.Contains(r.Message, w.Message)
}

// waive never touches a rejection that a case shows to be lost.
func (s *Suite) waive(rejections []Rejection) {
	for i, r := range rejections {
		first := slices.IndexFunc(s.Waivers, func(w Waiver) bool { return w.names(r) })

		if first >= 0 && (r.Status == RejectionUnreached || r.Status == RejectionMasked) {
			rejections[i].Status, rejections[i].Reason = RejectionWaived, strings.TrimSpace(s.Waivers[first].Reason)
		}
	}
}

// broadWaivers finds the waivers none of whose keys leaves anything out, as with path: "*" or rule: ".".
func (s *Suite) broadWaivers(rejections []Rejection) []Finding {
	var findings []Finding
	for _, w := range s.Waivers {
		finding := Finding{Kind: FindingBroadWaiver, Target: w.Target, Position: w.Position, Status: StatusFail}

		anyPath := w.Path == "" || (strings.Contains(w.Path, "*") && isBlank(w.Path))
		namesAll := len(rejections) > 1 && len(lists.Filter(rejections, w.names)) == len(rejections)

		switch {
		case !w.isOfRejections() && anyPath && isBlank(w.Rule+w.Change):
			finding.Message = "this waiver would excuse any weakening; name its path, its rule or its change"
		case w.isOfRejections() && (namesAll || isBlank(strings.TrimSuffix(w.Source, ".go")+w.Function+w.Message)):
			finding.Message = "this waiver would excuse any rejection; name its function, or give its message"
		default:
			continue
		}

		findings = append(findings, finding)
	}
	return findings
}

func isBlank(pattern string) bool { return strings.Trim(pattern, "*./ \n") == "" }

// staleWaivers finds the waivers of rejections that excuse none.
func (s *Suite) staleWaivers(rejections []Rejection) []Finding {
	var findings []Finding
	for _, w := range lists.Filter(s.Waivers, Waiver.isOfRejections) {
		named := lists.Filter(rejections, w.names)

		switch {
		case named == nil:
			findings = append(findings, caveat(FindingStaleWaiver, w.Target, w.Position,
				"this waiver matches no rejection; remove it, or mend its file, function or message"))
		case !slices.ContainsFunc(named, func(r Rejection) bool { return r.Status == RejectionWaived }):
			findings = append(findings, caveat(FindingStaleWaiver, w.Target, w.Position,
				"this waiver excuses nothing, since %q reaches %s, which is %s; remove it",
				named[0].Case, named[0].Position, named[0].Status))
		}
	}
	return findings
}
