package format

import "github.com/unhook/unhook/internal/source"

// Suite is unhook.yaml.
type Suite struct {
	At source.Node

	// Case files, folders or globs, relative to this file.
	Cases []string `key:"cases"`

	// With errors, every target must give the errors that a case lists. With verdict, the default, only the baseline
	// must.
	Compare string `key:"compare" enum:"verdict,errors"`

	// Hold the targets only to each case's verdict, and not to its errors, layer, stored or warnings: for cases that
	// were written for another webhook. The targets are still compared with each other in full.
	VerdictsOnly bool `key:"verdictsOnly"`

	// What the server does with unknown fields. The default is Strict.
	FieldValidation string `key:"fieldValidation" enum:"Strict,Warn,Ignore"`

	// How an update is sent, where its case does not say. The default is replace.
	Method string `key:"method" enum:"replace,patch,apply"`

	// What the unhook command runs the suite on, unless --engine or --kubernetes is given. The default is inprocess;
	// envtest is a real kube-apiserver.
	Engine string `key:"engine" enum:"inprocess,envtest"`

	// The ways of enforcing the rules. The first is the baseline.
	Targets []Target `key:"targets" required:"true"`

	// Differences that are known, explained and allowed.
	Gaps []Gap `key:"gaps"`

	// Changes to a rule that no input could notice, and rejections that no request can reach.
	Waivers []Waiver `key:"waivers"`

	// Webhooks, policies and CRD rules that no case need reach.
	OutOfScope []Exemption `key:"outOfScope"`

	// A place to define YAML anchors. It is otherwise ignored.
	Anchors source.Node `key:"anchors"`
}

// Target is one way of enforcing the rules.
type Target struct {
	At source.Node

	// What reports and gaps call this target.
	Name string `key:"name" required:"true"`

	// Files, folders or commands that give the CRDs, registrations, policies and parameters.
	Manifests []Manifest `key:"manifests"`

	// Drop every x-kubernetes-validations from the CRDs.
	StripCEL bool `key:"stripCEL"`

	// Drop the CRDs' conversion webhooks. A request in another version than the stored one is then an error.
	StripConversion bool `key:"stripConversion"`

	// The program that answers the registrations in the manifests.
	Webhook *Webhook `key:"webhook"`

	// A file written by unhook record, replayed in place of manifests.
	Recording string `key:"recording"`
}

// Manifest is a path, or a command that prints manifests.
type Manifest struct {
	At   source.Node
	Path string

	// A command that prints manifests. It runs in the suite's folder, with no shell.
	Command []string `key:"command" required:"true"`
}

// FromText makes a plain string a path.
func (m *Manifest) FromText(text string) { m.Path = text }

// Webhook says how a target's webhook is reached.
type Webhook struct {
	At source.Node

	// The program and its arguments. $(PORT), $(CERT_DIR) and $(KUBECONFIG) are filled in. It runs in the suite's
	// folder, with no shell.
	Command []string `key:"command"`

	// The program's environment, with the same placeholders.
	Env map[string]string `key:"env"`

	// The port on which the program listens, where that is fixed.
	Port int `key:"port"`

	// How long the program may take to listen, such as 30s. The default is 1m, and 15m for a go command.
	StartTimeout string `key:"startTimeout"`

	// How long the program's cache may trail the API server, such as 1s. The default is 100ms.
	CacheLag string `key:"cacheLag"`

	// The Go packages whose rejections count, such as ./internal/..., for a go run command. The default is the
	// program's own module; [] reads none.
	Source []string `key:"source"`

	// Whether the webhook is told that a request is a dry run. One with sideEffects NoneOnDryRun needs this key.
	DryRun *bool `key:"dryRun"`

	// The 5xx codes with which the webhook denies a request. Any other 5xx is a failure.
	DenialCodes []int `key:"denialCodes"`

	// How many calls the webhook is sent at once. By default unhook backs off by itself.
	Concurrency int `key:"concurrency"`

	// The https address of a webhook that is already running, in place of command.
	URL string `key:"url"`

	// The PEM file of the authority that signed the certificate at url.
	CAFile string `key:"caFile"`
}

// Gap is a difference that is allowed.
type Gap struct {
	At source.Node

	// The target that differs from the baseline.
	Target string `key:"target" required:"true"`

	// What differs: verdict, errors, warnings, stored or crash. Only a hunt reads error, which is for a panic.
	Kind string `key:"kind" required:"true" enum:"verdict,errors,warnings,stored,crash,error"`

	// Only in cases with these names; * stands for any text.
	Cases []string `key:"cases"`

	// Only at this path or beneath it; [*] stands for any index.
	Field string `key:"field"`

	// Only errors or warnings that contain this text.
	Message string `key:"message"`

	// Only where the target lacks what the baseline gives (missing), or gives more (extra).
	Only string `key:"only" enum:"missing,extra"`

	// Only in requests on a legacy old object.
	Legacy bool `key:"legacy"`

	// Only on these Kubernetes versions, such as "<1.30" or ">=1.30 <1.33".
	Kubernetes string `key:"kubernetes"`

	// Why this difference is acceptable.
	Reason string `key:"reason" required:"true"`
}

// Waiver excuses a weakening that no input could notice, or a rejection that no request can reach.
type Waiver struct {
	At source.Node

	// Only in this target.
	Target string `key:"target"`

	// Only rules at this path, as cover prints it; * stands for any text.
	Path string `key:"path"`

	// Only rules whose text contains this.
	Rule string `key:"rule"`

	// Only changes whose description contains this.
	Change string `key:"change"`

	// Only rejections in a Go file whose path ends so; * stands for any text.
	File string `key:"file"`

	// Only rejections in this function; * stands for any text.
	Function string `key:"function"`

	// Only rejections whose message contains this.
	Message string `key:"message"`

	// Why no input could notice the change, or reach the rejection.
	Reason string `key:"reason" required:"true"`
}

// Exemption names something that the suite does not test.
type Exemption struct {
	At source.Node

	// The name of one webhook in a registration.
	Webhook string `key:"webhook"`

	// The name of an admission policy.
	Policy string `key:"policy"`

	// The name of a CRD with CEL rules.
	CRD string `key:"crd"`

	// Why the suite need not test it.
	Reason string `key:"reason" required:"true"`
}
