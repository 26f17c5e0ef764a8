// A webhook that writes its answers as text.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strconv"
)

func check(name string) error {
	if name == "" {
		return errors.New("has no name") // want {has no name}
	}
	return nil
}

func summed(w http.ResponseWriter, r *http.Request) {
	response := `{"uid": "` + r.Host + `", "allowed": true}`
	if err := check(r.URL.Path); err != nil {
		response = `{"uid": "` + r.Host + `", "allowed": false, "status": {"message": ` + strconv.Quote(err.Error()) + `}}`
	}
	_, _ = io.WriteString(w, `{"response": `+response+`}`)
}

func weigh(name string) (bool, string) {
	if len(name) > 9 {
		return false, "is heavy" // want {is heavy}
	}
	return true, "is light enough"
}

func encoded(w http.ResponseWriter, r *http.Request) {
	ok, why := weigh(r.URL.Path)
	message, _ := json.Marshal(why)
	fmt.Fprintf(w, `{"response":{"uid":%q,"allowed":%t,"status":{"message":%s}}}`, r.Host, ok, message)
}

func patch(name string) string {
	if name == "" { // want branch if name == ""
		return "W10="
	}
	return ""
}

func patched(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, `{"response":{"uid":%q,"allowed":true,"patch":"%s"}}`, r.Host, patch(r.URL.Path))
}

func main() {
	http.HandleFunc("/patched", patched)
	http.HandleFunc("/summed", summed)
	http.HandleFunc("/encoded", encoded)
	log.Fatal(http.ListenAndServe("127.0.0.1:0", nil))
}
