package run

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// contextCache plays the Gemini API's store of context for a gateway, which puts the start of a request there
// and then only names it. The next handler gets each request with that start put back, as the model would.
type contextCache struct {
	next http.HandlerFunc

	mu     sync.Mutex
	stored map[string]jsondoc.Doc
}

func (c *contextCache) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sent, _ := io.ReadAll(io.LimitReader(r.Body, limits.BodyBytes+1)) // the next handler refuses a part
	body := jsondoc.Doc(sent)
	if !strings.HasSuffix(r.URL.Path, "/cachedContents") {
		r.Body = io.NopCloser(strings.NewReader(string(c.expand(body))))
		c.next(w, r)
		return
	}
	// The list stays empty, so no run can find another's context.
	reply := jsondoc.Doc("{}")
	if r.Method == http.MethodPost {
		reply = reply.With("name", jsondoc.Of(c.store(body))).With("model", jsondoc.Of(body.Get("model").Str))
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, string(reply)) // the gateway has gone
}

func (c *contextCache) store(context jsondoc.Doc) (name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name = fmt.Sprint("cachedContents/", len(c.stored)+1)
	c.stored[name] = context
	return name
}

func (c *contextCache) expand(request jsondoc.Doc) jsondoc.Doc {
	c.mu.Lock()
	defer c.mu.Unlock()
	context := c.stored[request.Get("cachedContent").Str]
	if context == "" {
		return request
	}
	var contents []jsondoc.Doc
	for _, content := range append(context.Get("contents").Array(), request.Get("contents").Array()...) {
		contents = append(contents, jsondoc.Doc(content.Raw))
	}
	request = request.Without("cachedContent").With("contents", jsondoc.Of(contents))
	for _, field := range []string{"systemInstruction", "system_instruction", "tools"} {
		if value := context.Get(field); value.IsObject() || value.IsArray() {
			request = request.With(field, jsondoc.Doc(value.Raw))
		}
	}
	return request
}
