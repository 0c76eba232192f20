package engine_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
)

const realKey = "sk-test-only-the-proxy-has-this"

// upstream stands in for every provider on loopback. It is no model: decide gives its replies.
type upstream struct {
	decide func(request *wire.Request, calls []string) wire.Reply
	// trouble is the share of requests that fail, and pause the time between events.
	trouble float64
	pause   time.Duration
	// loneTool says that a request with a single tool is in the loop too.
	loneTool bool
	// countsBytes has it count four bytes of a request as a token, in place of a fixed number.
	countsBytes bool

	mu     sync.Mutex
	random *rand.Rand
	serial int
	// failures counts by kind, and formats the requests by wire format.
	failures, formats map[string]int
}

// start serves the upstream, sets every provider's key, and returns the URL.
func (u *upstream) start(t testing.TB) string {
	for _, variable := range provider.KeyVariables() {
		t.Setenv(variable, realKey)
	}
	u.random, u.failures, u.formats = rand.New(rand.NewPCG(7, 8)), map[string]int{}, map[string]int{}
	server := httptest.NewServer(u)
	t.Cleanup(server.Close)
	return server.URL
}

func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := wire.ReadBody(r.Header.Get("Content-Encoding"), r.Body)
	var request *wire.Request
	if err == nil {
		request, err = new(wire.Parser).Parse(r.URL.Path, body)
	}
	if err != nil || !strings.Contains(fmt.Sprint(r.Header), realKey) {
		http.Error(w, fmt.Sprint("no key, or ", err), http.StatusUnauthorized)
		return
	}
	reply, failure := u.answer(request)
	if u.countsBytes {
		reply.Usage.Input = len(body) / 4
	}
	if status := map[string]int{"429": http.StatusTooManyRequests, "500": http.StatusInternalServerError}[failure]; status != 0 {
		w.Header().Set("Retry-After", "1")
		http.Error(w, `{"error":{"message":"Try again, `+realKey+`."}}`, status)
		return
	}
	contentType, text := request.Encode(reply)
	w.Header().Set("Content-Type", contentType)
	if failure == "cut" {
		text = text[:min(len(text)/3, 60)]
	}
	for _, event := range strings.SplitAfter(text, "\n\n") {
		_, _ = io.WriteString(w, event)
		w.(http.Flusher).Flush()
		time.Sleep(u.pause)
	}
	if failure == "cut" {
		panic(http.ErrAbortHandler)
	}
}

func (u *upstream) answer(request *wire.Request) (reply wire.Reply, failure string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.serial++
	u.formats[request.Format.Name]++
	// This text will do for a title, and for Gemini CLI's router.
	reply.Text = `{"complexity_reasoning":"none","complexity_score":1}`
	if request.Declared > 1 || u.loneTool && request.Declared > 0 {
		if u.random.Float64() < u.trouble {
			failure = []string{"429", "500", "cut"}[(u.failures["429"]+u.failures["500"]+u.failures["cut"])%3]
			u.failures[failure]++
		}
		reply = u.decide(request, answered(request))
	}
	reply.ID, reply.Usage = fmt.Sprint(u.serial), wire.Usage{Input: 1000, Output: 10}
	for i := range reply.Calls {
		reply.Calls[i].ID += fmt.Sprintf("_%d", u.serial)
	}
	return reply, failure
}

// answered lists the ids of the calls that a request holds results for. They are the upstream's only memory.
func answered(request *wire.Request) (calls []string) {
	for _, text := range request.Texts {
		if text.Call != "" && (len(calls) == 0 || calls[len(calls)-1] != text.Call) {
			calls = append(calls, text.Call)
		}
	}
	return calls
}
