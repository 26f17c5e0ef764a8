// Command glazehook is a webhook whose source is read. It takes a port and the folder of a certificate.
package main

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"
)

type glaze struct {
	Spec struct {
		Colour, Trial string
		Cone, Coats   int
	}
}

type admissionReview struct {
	APIVersion string             `json:"apiVersion"`
	Kind       string             `json:"kind"`
	Request    *admissionRequest  `json:"request,omitempty"`
	Response   *admissionResponse `json:"response,omitempty"`
}

type admissionRequest struct {
	UID    string `json:"uid"`
	Object glaze  `json:"object"`
}

type admissionResponse struct {
	UID       string  `json:"uid"`
	Allowed   bool    `json:"allowed"`
	Status    *status `json:"status,omitempty"`
	Patch     []byte  `json:"patch,omitempty"`
	PatchType string  `json:"patchType,omitempty"`
}

type status struct {
	Message string `json:"message"`
}

// port may be set by the linker.
var port string

func main() {
	if port == "" {
		port = os.Args[1]
	}
	switch os.Getenv("TRIAL") {
	case "exit":
		log.New(os.Stderr, "", 0).Print("the bucket is empty")
		os.Exit(3)
	case "close":
		closeInherited()
	}

	http.HandleFunc("/mutate", serve(mutate))
	http.HandleFunc("/validate", serve(validate))
	log.Fatal(http.ListenAndServeTLS("127.0.0.1:"+port, os.Args[2]+"/tls.crt", os.Args[2]+"/tls.key", nil))
}

func serve(admit func(glaze) *admissionResponse) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var review admissionReview
		_ = json.NewDecoder(r.Body).Decode(&review)
		misbehave(review.Request.Object.Spec.Trial)

		review.Response = admit(review.Request.Object)
		review.Response.UID, review.Request = review.Request.UID, nil
		_ = json.NewEncoder(w).Encode(review)
	}
}

// seen has the colours that were looked up.
var seen sync.Map

func mutate(g glaze) *admissionResponse {
	response := &admissionResponse{Allowed: true}
	if g.Spec.Colour == "" {
		response.PatchType, response.Patch = "JSONPatch", []byte(`[{"op":"add","path":"/spec/colour","value":"clear"}]`)
	}
	if _, known := seen.LoadOrStore(g.Spec.Colour, true); !known && g.Spec.Colour == "rare" {
		response.PatchType, response.Patch = "JSONPatch", []byte(`[]`)
	}
	return response
}

func validate(g glaze) *admissionResponse {
	if err := check(g); err != nil {
		return &admissionResponse{Allowed: false, Status: &status{Message: err.Error()}}
	}
	return &admissionResponse{Allowed: true}
}

func check(g glaze) error {
	var errs []error
	if g.Spec.Cone > 10 {
		errs = append(errs, errors.New("too hot"))
	}
	if g.Spec.Coats > 3 {
		errs = append(errs, errors.New("too thick"))
	}
	return errors.Join(errs...)
}

var woken = make(chan struct{})

func misbehave(trial string) {
	switch trial {
	case "slow":
		time.Sleep(20 * time.Millisecond)
	case "hang":
		<-woken
	case "wake":
		close(woken)
	case "exit":
		os.Exit(3)
	case "panic":
		panic("crazed")
	case "close":
		closeInherited()
	case "nest":
		create(`{"colour":"red","coats":9}`)
	case "nest quietly":
		create(`{}`)
	}
}

// closeInherited does as a daemon may.
func closeInherited() {
	for fd := 100; fd < 256; fd++ {
		_ = syscall.Close(fd)
	}
}

// create has the API server call this program again, while it is being called.
func create(spec string) {
	var config struct {
		Clusters []struct{ Cluster struct{ Server string } }
		Users    []struct{ User struct{ Token string } }
	}
	text, _ := os.ReadFile(os.Getenv("KUBECONFIG"))
	_ = json.Unmarshal(text, &config)

	body := `{"apiVersion":"pottery.example.com/v1","kind":"Glaze","metadata":{"name":"inner"},"spec":` + spec + `}`
	address := config.Clusters[0].Cluster.Server + "/apis/pottery.example.com/v1/glazes"
	request, _ := http.NewRequest(http.MethodPost, address, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+config.Users[0].User.Token)
	request.Header.Set("Content-Type", "application/json")

	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	if response, err := transport.RoundTrip(request); err == nil {
		_ = response.Body.Close()
	}
}
