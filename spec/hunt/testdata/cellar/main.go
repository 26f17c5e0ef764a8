// Command cellar is a webhook whose rules a hunt can reach only by reading them.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
)

type answer struct {
	UID     string            `json:"uid"`
	Allowed bool              `json:"allowed"`
	Status  map[string]string `json:"status"`
}

func serve(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Request struct {
			UID       string `json:"uid"`
			Object    *Cask  `json:"object"`
			OldObject *Cask  `json:"oldObject"`
			UserInfo  User   `json:"userInfo"`
		} `json:"request"`
	}
	_ = json.NewDecoder(r.Body).Decode(&review)

	response := answer{UID: review.Request.UID, Allowed: true}
	if err := validate(review.Request.Object, review.Request.OldObject, review.Request.UserInfo); err != nil {
		response.Allowed, response.Status = false, map[string]string{"message": err.Error()}
	}

	encoded, _ := json.Marshal(response)
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": %s}`, encoded)
}

func main() {
	address, certs := "127.0.0.1:"+os.Args[1], os.Args[2]
	log.Fatal(http.ListenAndServeTLS(address, certs+"/tls.crt", certs+"/tls.key", http.HandlerFunc(serve)))
}
