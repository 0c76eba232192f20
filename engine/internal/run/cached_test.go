package run

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

func TestCachedContextIsPutBackIntoARequest(t *testing.T) {
	cache := &contextCache{stored: map[string]jsondoc.Doc{}, next: func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }}
	post := func(path, body string) jsondoc.Doc {
		reply := httptest.NewRecorder()
		cache.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
		return jsondoc.Doc(reply.Body.String())
	}
	name := post("/v1beta/cachedContents", `{"model":"m","contents":["first"],"system_instruction":{"parts":[]},"tools":null}`).At("name")
	const generate = "/v1beta/models/m:generateContent"
	if got := post(generate, `{"contents":["second"],"cachedContent":`+string(name)+`}`); got != `{"contents":["first","second"],"system_instruction":{"parts":[]}}` {
		t.Errorf("the model gets %s", got)
	}
	// The wire format refuses this one, since a part of its context is unknown.
	const unknown = `{"contents":[],"cachedContent":"cachedContents/9"}`
	if got := post(generate, unknown); got != unknown {
		t.Errorf("the model gets %s", got)
	}
}
