package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

// Effect is a set of things that code may do.
type Effect uint

// The effects.
const (
	// Registers gives a webhook to controller-runtime, and Admits makes one of knative's.
	Registers Effect = 1 << iota
	Admits
	// Controls sets up a controller. Manages makes or starts what would run one.
	Controls
	Manages
	// ServesTLS is a server of the program's own.
	ServesTLS
	CallsCluster
	CallsCloud
	// CallsOut is any other call over the network, or a child process.
	CallsOut
	Listens
	// Indexes adds a field to a cache's index, and ListsByField needs one.
	Indexes
	ListsByField
	// DefinesGlobalFlags adds to the set that flag.Parse reads.
	DefinesGlobalFlags
	FillsContext
)

// Has reports whether e has any of some effects.
func (e Effect) Has(some Effect) bool { return e&some != 0 }

// ControllerRuntime and Knative begin the paths of those frameworks' packages.
const (
	ControllerRuntime = "sigs.k8s.io/controller-runtime/pkg/"
	Knative           = "knative.dev/pkg/"
)

// libraryEffects has the effects of the libraries' functions, by [FullName].
var libraryEffects = map[Effect]*regexp.Regexp{
	Registers: oneOf(
		ControllerRuntime+`builder\.WebhookBuilder\.Complete`,
		ControllerRuntime+`webhook\.(Default)?Server\.Register`),
	Admits: oneOf(Knative + `webhook/.*\.NewAdmissionController`),
	Controls: oneOf(
		ControllerRuntime+`builder\.(Typed)?Builder\.(Complete|Build)`,
		ControllerRuntime+`controller\.New\w*`,
		Knative+`controller\.New(Context|Impl\w*)`,
		`k8s.io/client-go/util/workqueue\.New\w*Queue\w*`,
		`k8s.io/client-go/tools/leaderelection\.(RunOrDie|NewLeaderElector)`),
	Manages: oneOf(
		ControllerRuntime+`manager\.(New|Manager\.Start)`,
		ControllerRuntime+`webhook\.(Default)?Server\.Start`,
		Knative+`injection/sharedmain\.\w*Main\w*`),
	ServesTLS: oneOf(`net/http\.(Server\.)?(ListenAnd)?ServeTLS`, `crypto/tls\.(Listen|NewListener|LoadX509KeyPair)`,
		`.*\.(Run|Start|Serve|ListenAndServe)TLS`),
	CallsCluster: oneOf(
		ControllerRuntime+`client\.(Reader|Writer|SubResourceReader|SubResourceWriter)\.\w+`,
		ControllerRuntime+`.*\.(IndexField|GetInformer\w*)`,
		`k8s.io/client-go/(kubernetes/typed/|listers/|informers|discovery|dynamic|metadata).*\.\w+\.\w+`,
		`.*/(clientset/.*typed|listers)/.*\.\w+\.(Get|List|Watch|Create|Update|Patch|Delete)`,
		`k8s.io/client-go/(rest\.Request\.Do\w*|tools/(record|events)\.EventRecorder\.\w+)`,
		`k8s.io/apimachinery/pkg/api/meta\.RESTMapper\.\w+`),
	CallsCloud: oneOf(
		`github.com/aws/aws-sdk-go(-v2)?/(config|aws/session|aws/ec2metadata|feature/ec2/imds)\.(Load|New)\w*`,
		`github.com/aws/aws-sdk-go(-v2)?/service/\w+\.New\w*`,
		`(github.com/Azure/azure-sdk-for-go|cloud.google.com/go|google.golang.org/api)/.*\.New\w*`+
			`(Client|ClientFactory|Credential|Service)`,
		`(cloud.google.com/go/compute/metadata|golang.org/x/oauth2/google)\.\w+`),
	CallsOut: oneOf(
		`net/http\.(Client\.)?(Get|Head|Post|PostForm|Do)`, `(net|crypto/tls)\.(Dialer\.)?Dial(Context|Timeout)?`,
		`google.golang.org/grpc\.(Dial|DialContext|NewClient)`, `os/exec\.Command(Context)?`,
		`go.opentelemetry.io/otel/exporters/.*\.New\w*`),
	Listens:            oneOf(`net/http\.(Server\.)?(ListenAnd)?Serve(TLS)?`, `(net|crypto/tls)\.Listen`),
	Indexes:            oneOf(ControllerRuntime + `.*\.IndexField`),
	ListsByField:       oneOf(ControllerRuntime+`client\.MatchingFields\w*`, `k8s.io/apimachinery/pkg/fields\.\w+`),
	FillsContext:       oneOf(`context\.WithValue`),
	DefinesGlobalFlags: oneOf(flagPackage + flagFunction),
}

func oneOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
}

// ByName returns the effects that an object is known to have by its name alone.
func ByName(object types.Object) Effect {
	name := FullName(object)

	var effects Effect
	for effect, pattern := range libraryEffects {
		if pattern.MatchString(name) {
			effects |= effect
		}
	}
	return effects
}

// findEffects gives each name the effects of all that it leads to.
func (m *Module) findEffects() {
	users := map[types.Object][]types.Object{}
	var note func(types.Object)
	note = func(user types.Object) {
		for _, name := range m.usedBy(user) {
			used := m.Named(name)
			users[used] = append(users[used], user)

			if len(users[used]) == 1 && m.declarations[used] == nil {
				note(used) // an interface's method
			}
		}
	}
	for object := range m.declarations {
		note(object)
	}

	m.effects = map[types.Object]Effect{}
	var spread func(types.Object, Effect)
	spread = func(object types.Object, effects Effect) {
		if m.effects[object]|effects != m.effects[object] {
			m.effects[object] |= effects
			for _, user := range users[object] {
				spread(user, effects)
			}
		}
	}
	for object := range users {
		spread(object, ByName(object))
	}
}

// EffectsOf returns what using a name may do.
func (m *Module) EffectsOf(object types.Object) Effect { return m.effects[object] }

// Effects returns what some code may do, now or in a closure that it makes.
func (m *Module) Effects(node ast.Node) Effect {
	var effects Effect
	for _, name := range m.names(node) {
		effects |= m.effects[m.Named(name)]
	}
	return effects
}

// First returns where the code first calls a library for one of some effects.
func (m *Module) First(r Reach, some Effect) (token.Pos, bool) {
	for _, object := range r.Objects {
		if m.effects[object].Has(some) && ByName(object).Has(some) {
			return r.At[object], true
		}
	}
	return token.NoPos, false
}
