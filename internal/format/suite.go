// Package format declares the suite and case files as they are written. The
// tags drive both the strict decoder and the JSON Schemas for editors.
package format

import "github.com/unhook/unhook/internal/source"

// Suite is unhook.yaml.
type Suite struct {
	At              source.Node
	Cases           []string    `key:"cases" doc:"Case files, folders or globs, relative to this file."`
	Compare         string      `key:"compare" enum:"verdict,errors" doc:"With errors, every target must give the errors that a case lists. With verdict, the default, only the baseline must."`
	FieldValidation string      `key:"fieldValidation" enum:"Strict,Warn,Ignore" doc:"What the server does with unknown fields. The default is Strict."`
	Targets         []Target    `key:"targets" required:"true" doc:"The ways of enforcing the rules. The first is the baseline."`
	Gaps            []Gap       `key:"gaps" doc:"Differences that are known, explained and allowed."`
	Waivers         []Waiver    `key:"waivers" doc:"Changes to a rule that no input could notice, which cover passes over."`
	OutOfScope      []Exemption `key:"outOfScope" doc:"Webhooks, policies and CRD rules that no case need reach."`
	Anchors         source.Node `key:"anchors" doc:"A place to define YAML anchors. It is otherwise ignored."`
}

// Target is one way of enforcing the rules.
type Target struct {
	At        source.Node
	Name      string     `key:"name" required:"true" doc:"What reports and gaps call this target."`
	Manifests []Manifest `key:"manifests" doc:"Files, folders or commands that give the CRDs, registrations, policies and parameters."`
	StripCEL  bool       `key:"stripCEL" doc:"Drop every x-kubernetes-validations from the CRDs."`
	Webhook   *Webhook   `key:"webhook" doc:"The program that answers the registrations in the manifests."`
	Recording string     `key:"recording" doc:"A file written by unhook record, replayed in place of manifests."`
}

// Manifest is a path, or a command that prints manifests.
type Manifest struct {
	At      source.Node
	Path    string
	Command []string `key:"command" required:"true" doc:"A command that prints manifests. It runs in the suite's folder, with no shell."`
}

// FromText makes a plain string a path.
func (m *Manifest) FromText(text string) { m.Path = text }

// Webhook says how a target's webhook is reached.
type Webhook struct {
	At           source.Node
	Command      []string          `key:"command" doc:"The program and its arguments. $(PORT), $(CERT_DIR) and $(KUBECONFIG) are filled in. It runs in the suite's folder, with no shell."`
	Env          map[string]string `key:"env" doc:"The program's environment, with the same placeholders."`
	Port         int               `key:"port" doc:"The port on which the program listens, where that is fixed."`
	StartTimeout string            `key:"startTimeout" doc:"How long the program may take to listen, such as 30s. The default is 1m, and 15m for a go command."`
	CacheLag     string            `key:"cacheLag" doc:"How long the program's cache may trail the API server, such as 1s. The default is 100ms."`
	URL          string            `key:"url" doc:"The https address of a webhook that is already running, in place of command."`
	CAFile       string            `key:"caFile" doc:"The PEM file of the authority that signed the certificate at url."`
}

// Gap is a difference that is allowed.
type Gap struct {
	At         source.Node
	Target     string   `key:"target" required:"true" doc:"The target that differs from the baseline."`
	Kind       string   `key:"kind" required:"true" enum:"verdict,errors,warnings,stored,crash" doc:"What differs: verdict, errors, warnings, stored or crash."`
	Cases      []string `key:"cases" doc:"Only in cases with these names; * stands for any text."`
	Field      string   `key:"field" doc:"Only at this path or beneath it; [*] stands for any index."`
	Message    string   `key:"message" doc:"Only errors or warnings that contain this text."`
	Only       string   `key:"only" enum:"missing,extra" doc:"Only where the target lacks what the baseline gives (missing), or gives more (extra)."`
	Legacy     bool     `key:"legacy" doc:"Only in requests on a legacy old object."`
	Kubernetes string   `key:"kubernetes" doc:"Only on these Kubernetes versions, such as \"<1.30\" or \">=1.30 <1.33\"."`
	Reason     string   `key:"reason" required:"true" doc:"Why this difference is acceptable."`
}

// Waiver excuses a weakening that no input could notice.
type Waiver struct {
	At     source.Node
	Target string `key:"target" doc:"Only in this target."`
	Path   string `key:"path" doc:"Only rules at this path, as cover prints it; * stands for any text."`
	Rule   string `key:"rule" doc:"Only rules whose text contains this."`
	Change string `key:"change" doc:"Only changes whose description contains this."`
	Reason string `key:"reason" required:"true" doc:"Why no input could notice the change."`
}

// Exemption names something that the suite does not test.
type Exemption struct {
	At      source.Node
	Webhook string `key:"webhook" doc:"The name of one webhook in a registration."`
	Policy  string `key:"policy" doc:"The name of an admission policy."`
	CRD     string `key:"crd" doc:"The name of a CRD with CEL rules."`
	Reason  string `key:"reason" required:"true" doc:"Why the suite need not test it."`
}
