// Command ferryhook refuses a Ferry whose berth is taken: ferryhook PORT CERT_DIR READER LOG.
// READER is what reads the cluster from the start, and LOG gets a line for each start.
// The ferry's spec.lookup says how the webhook finds the others, so that one program has every kind of cache.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

var version = schema.GroupVersion{Group: "harbour.example.com", Version: "v1"}

type Ferry struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Berth  string `json:"berth"`
		Lookup string `json:"lookup"`
		// Crossing is any string to the schema, so a stored one may not decode.
		Crossing metav1.Duration `json:"crossing"`
	} `json:"spec"`
}

type FerryList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []Ferry `json:"items"`
}

func (f *Ferry) DeepCopyObject() runtime.Object { return new(*f) }

func (l *FerryList) DeepCopyObject() runtime.Object {
	return &FerryList{l.TypeMeta, l.ListMeta, slices.Clone(l.Items)}
}

func main() {
	_, err := os.Stat(os.Args[4])
	isRestart := err == nil
	must(must(os.OpenFile(os.Args[4], os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)).WriteString("started\n"))

	ctx := context.Background()
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(version, &Ferry{}, &FerryList{})
	metav1.AddToGroupVersion(scheme, version)
	check(corev1.AddToScheme(scheme))

	config := must(clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG")))
	config.QPS = -1
	direct := must(client.NewWithWatch(config, client.Options{Scheme: scheme}))
	newCache := func(options cache.Options) cache.Cache {
		options.Scheme = scheme
		started := must(cache.New(config, options))
		go func() { check(started.Start(ctx)) }()
		started.WaitForCacheSync(ctx)
		return started
	}

	lazy := newCache(cache.Options{})
	metadata := &metav1.PartialObjectMetadataList{}
	metadata.SetGroupVersionKind(version.WithKind("FerryList"))
	lookups := map[string]lookup{
		"lazy":       lister(lazy, &FerryList{}),
		"direct":     lister(direct, &FerryList{}),
		"metadata":   lister(lazy, metadata),
		"configmaps": lister(lazy, &corev1.ConfigMapList{}),
		"namespaces": lister(direct, &corev1.NamespaceList{}),
		"slow":       lister(newCache(cache.Options{DefaultTransform: dawdle}), &FerryList{}),
		"filtered": lister(newCache(cache.Options{
			DefaultLabelSelector: labels.SelectorFromSet(labels.Set{"fleet": "ours"}),
			DefaultNamespaces:    map[string]cache.Config{metav1.NamespaceDefault: {}},
		}), &FerryList{}),
	}

	switch os.Args[3] {
	case "once":
		lookups["once"] = watchOnce(ctx, direct)
	case "poller":
		lookups["poller"] = poll(ctx, lookups["direct"])
	case "loaded", "late", "never again":
		lookups["loaded"] = load(ctx, lookups["direct"], os.Args[3], isRestart)
	case "remembered":
		read := sync.OnceValues(func() ([]string, error) { return lookups["direct"](ctx) })
		lookups["remembered"] = func(context.Context) ([]string, error) { return read() }
	case "settings":
		var settings corev1.ConfigMap
		err := direct.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: "settings"}, &settings)
		check(client.IgnoreNotFound(err))
		lookups["settings"] = func(context.Context) ([]string, error) { return []string{settings.Data["closed"]}, nil }
	case "controller":
		runController(ctx, newCache(cache.Options{}), direct)
	}

	server := webhook.NewServer(webhook.Options{
		Host: "127.0.0.1", Port: must(strconv.Atoi(os.Args[1])), CertDir: os.Args[2],
	})
	server.Register("/", &admission.Webhook{Handler: validator(lookups)})
	check(server.Start(ctx))
}

// lookup returns the berths that are taken: a ferry's own, and the name of any other object.
type lookup func(context.Context) ([]string, error)

func validator(lookups map[string]lookup) admission.HandlerFunc {
	return func(ctx context.Context, request admission.Request) admission.Response {
		var ferry Ferry
		switch {
		case json.Unmarshal(request.Object.Raw, &ferry) != nil:
			return admission.Denied("spec.crossing: is no duration")
		case ferry.Spec.Lookup == "exit":
			log.Fatal("the ferry sank")
		case ferry.Spec.Lookup == "":
			return admission.Allowed("")
		}

		taken, err := lookups[ferry.Spec.Lookup](ctx)
		if err != nil {
			return admission.Errored(500, err)
		}
		if slices.Contains(taken, ferry.Spec.Berth) {
			return admission.Denied("spec.berth: is taken")
		}
		return admission.Allowed("")
	}
}

func lister(reader client.Reader, empty client.ObjectList) lookup {
	return func(ctx context.Context) (taken []string, err error) {
		list := empty.DeepCopyObject().(client.ObjectList)
		if err := reader.List(ctx, list); err != nil {
			return nil, err
		}

		err = meta.EachListItem(list, func(item runtime.Object) error {
			if ferry, isFerry := item.(*Ferry); isFerry {
				taken = append(taken, ferry.Spec.Berth)
			} else {
				taken = append(taken, item.(client.Object).GetName())
			}
			return nil
		})
		return taken, err
	}
}

// dawdle makes a cache trail by several times the default cacheLag.
func dawdle(object any) (any, error) {
	time.Sleep(600 * time.Millisecond)
	return object, nil
}

// watchOnce is a cache that never resumes its watch.
func watchOnce(ctx context.Context, direct client.WithWatch) lookup {
	var berths sync.Map
	events := must(direct.Watch(ctx, &FerryList{}))

	go func() {
		for event := range events.ResultChan() {
			if ferry, isFerry := event.Object.(*Ferry); isFerry && event.Type == watch.Deleted {
				berths.Delete(ferry.Name)
			} else if isFerry {
				berths.Store(ferry.Name, ferry.Spec.Berth)
			}
		}
	}()

	return func(context.Context) (taken []string, _ error) {
		for _, berth := range berths.Range {
			taken = append(taken, berth.(string))
		}
		return taken, nil
	}
}

// load is a cache that is filled once. Some readers fill it late after a restart, or not at all.
func load(ctx context.Context, read lookup, reader string, isRestart bool) lookup {
	var taken atomic.Pointer[[]string]
	taken.Store(new([]string))
	fill := func() { taken.Store(new(must(read(ctx)))) }

	switch {
	case !isRestart || reader == "loaded":
		fill()
	case reader == "late":
		time.AfterFunc(time.Second, fill)
	}
	return func(context.Context) ([]string, error) { return *taken.Load(), nil }
}

// poll is a cache with no watch.
func poll(ctx context.Context, read lookup) lookup {
	var taken atomic.Pointer[[]string]
	taken.Store(new(must(read(ctx))))

	go func() {
		for range time.Tick(300 * time.Millisecond) {
			taken.Store(new(must(read(ctx))))
		}
	}()
	return func(context.Context) ([]string, error) { return *taken.Load(), nil }
}

// runController acts on ferries of some names, as a controller with a fault or with children would.
func runController(ctx context.Context, ferries cache.Cache, direct client.Client) {
	act := func(object any) {
		ferry := object.(*Ferry)
		ticket := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: ferry.Namespace, Name: ferry.Spec.Berth}}

		switch ferry.Name {
		case "wreck":
			log.Fatal("the controller ran aground")
		case "printer":
			_ = direct.Create(ctx, ticket)
		case "shredder":
			_ = direct.Delete(ctx, ticket)
		}
	}
	must(must(ferries.GetInformer(ctx, &Ferry{})).AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: act}))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
