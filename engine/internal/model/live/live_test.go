package live_test

import (
	"bufio"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/model/live"
)

const key = "sk-the-real-key"

// through sends one request through a forwarder to an upstream.
func through(ctx context.Context, t *testing.T, upstream http.HandlerFunc) (*http.Response, <-chan live.Outcome) {
	t.Helper()
	back := httptest.NewServer(upstream)
	t.Cleanup(back.Close)
	address, _ := url.Parse(back.URL + "/base")
	forwarder := &live.Forwarder{Upstream: address, Dummy: "dummy", Key: key}
	outcome := make(chan live.Outcome, 1)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		forwarder.Forward(w, r, []byte("as sent"), func(o live.Outcome) { outcome <- o })
	}))
	t.Cleanup(front.Close)
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, front.URL+"/v1/messages?beta=true&key=dummy", nil)
	request.Header = http.Header{"Authorization": {"Bearer dummy"}, "Content-Encoding": {"zstd"}, "X-Own": {"kept"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	return response, outcome
}

func TestOnlyTheKeyChangesAndNoEchoOfItGetsOut(t *testing.T) {
	response, outcome := through(t.Context(), t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got := strings.Join([]string{r.URL.String(), r.Header.Get("Authorization"), r.Header.Get("Content-Encoding"), r.Header.Get("X-Own"), r.Header.Get("X-Forwarded-For"), string(body)}, "|")
		if want := "/base/v1/messages?beta=true&key=" + key + "|Bearer " + key + "|zstd|kept||as sent"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		w.Header().Set("X-Echo", key)
		w.Header().Set("Content-Encoding", "gzip")
		w.WriteHeader(http.StatusTeapot)
		compressed := gzip.NewWriter(w)
		defer compressed.Close()
		for _, b := range []byte("a " + key + " b sk-the") {
			_, _ = compressed.Write([]byte{b})
			_ = compressed.Flush()
			w.(http.Flusher).Flush()
		}
	})
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	standIn := response.Header.Get("X-Echo")
	want := "a " + standIn + " b sk-the"
	if recorded := <-outcome; err != nil || string(body) != want || recorded.Body != want || response.StatusCode != http.StatusTeapot || len(standIn) != len(key) || !strings.HasPrefix(standIn, "redacted") {
		t.Errorf("got %q (%v), recorded %+v, header %v", body, err, recorded, response.Header)
	}
}

func TestEventsPassOneByOneAndCancellationPassesBack(t *testing.T) {
	cancelled := make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	response, outcome := through(ctx, t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, "data: 1\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(cancelled)
	})
	defer response.Body.Close()
	// The upstream sends nothing more, so a proxy that buffers would block here.
	if line, err := bufio.NewReader(response.Body).ReadString('\n'); line != "data: 1\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	cancel()
	<-cancelled
	if recorded := <-outcome; recorded.Body != "data: 1\n\n" || recorded.Err == nil {
		t.Errorf("recorded %+v", recorded)
	}
}

func TestACutStreamStaysCut(t *testing.T) {
	response, outcome := through(t.Context(), t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "data: 1\n\n")
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	})
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); err == nil || (<-outcome).Err == nil {
		t.Error("the cut looked like an end")
	}
}
