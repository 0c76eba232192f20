// Package live forwards an app's model requests to a real model. Only this
// package holds the API key; the app has a dummy.
package live

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/internal/support/secret"
)

// Forwarder sends requests to one provider, or to an upstream in its place.
type Forwarder struct {
	// Host is the provider's. Requests to any other host are not the forwarder's business.
	Host string
	// Upstream is nil for the provider itself.
	Upstream   *url.URL
	Dummy, Key string

	gathered sync.Once
	secrets  *secret.Set
}

// transport honours the user's proxy variables, and adds no Accept-Encoding of its own.
var transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16}

// Outcome is how the provider answered.
type Outcome struct {
	Status int
	// Body is the reply as far as it came, decompressed and without the key.
	Body string
	// Err is a failure to reach the provider or to read its whole reply.
	Err error
}

// Forward sends a request on with its body as the app sent it, and streams the
// reply back. It calls done in any case, even as it panics to pass a cut stream on.
func (f *Forwarder) Forward(w http.ResponseWriter, r *http.Request, body []byte, done func(Outcome)) {
	var outcome Outcome
	var stream *replyStream
	defer func() {
		if stream != nil {
			outcome.Body, outcome.Err = stream.recorded.String(), stream.failure
		}
		done(outcome)
	}()
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	(&httputil.ReverseProxy{
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
		Rewrite:       f.rewrite,
		ModifyResponse: func(response *http.Response) error {
			decoded, err := wire.Decompress(response.Header.Get("Content-Encoding"), response.Body)
			if err != nil {
				return err
			}
			outcome.Status = response.StatusCode
			stream = &replyStream{Closer: response.Body, source: decoded, forwarder: f}
			response.Body, response.ContentLength = stream, -1
			response.Header.Del("Content-Encoding")
			response.Header.Del("Content-Length")
			replaceAll(response.Header, f.Redact)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			outcome.Status, outcome.Err = http.StatusBadGateway, errors.New(f.Redact(err.Error()))
			http.Error(w, outcome.Err.Error(), outcome.Status)
		},
	}).ServeHTTP(w, r)
}

func (f *Forwarder) rewrite(request *httputil.ProxyRequest) {
	target := f.Upstream
	if target == nil {
		target = &url.URL{Scheme: "https", Host: f.Host}
	}
	request.SetURL(target)
	replaceAll(request.Out.Header, func(value string) string {
		if scheme, ok := strings.CutSuffix(value, f.Dummy); ok {
			return scheme + f.Key
		}
		return value
	})
	request.Out.URL.RawQuery = strings.ReplaceAll(request.Out.URL.RawQuery, "key="+f.Dummy, "key="+url.QueryEscape(f.Key))
}

func replaceAll(header http.Header, replace func(string) string) {
	for _, values := range header {
		for i, value := range values {
			values[i] = replace(value)
		}
	}
}

// Redact puts a stand-in for the key, and for any secret in the upstream's URL.
func (f *Forwarder) Redact(text string) string {
	f.gathered.Do(func() {
		f.secrets = secret.NewSet()
		f.secrets.Add("key", f.Key)
		if f.Upstream != nil {
			f.secrets.Given("upstream", f.Upstream.String())
		}
	})
	return f.secrets.Replace(text)
}

// replyStream passes a reply on as it comes, without the key, and records it.
type replyStream struct {
	io.Closer
	source    io.Reader
	forwarder *Forwarder

	// held may be the start of the key. ready is cleared to go out.
	held, ready string
	ended       error
	recorded    strings.Builder
	failure     error
}

func (s *replyStream) Read(out []byte) (int, error) {
	for s.ready == "" && s.ended == nil {
		var n int
		n, s.ended = s.source.Read(out)
		text := s.held + string(out[:n])
		hold := 0
		if s.ended == nil {
			hold = overlap(text, s.forwarder.Key)
		}
		s.ready, s.held = s.forwarder.Redact(text[:len(text)-hold]), text[len(text)-hold:]
		s.recorded.WriteString(s.ready)
		if s.recorded.Len() > limits.BodyBytes {
			s.ended = fmt.Errorf("the reply is past the limit of %d MiB", limits.BodyBytes>>20)
		}
	}
	if s.ready == "" {
		if !errors.Is(s.ended, io.EOF) {
			s.failure = s.ended
		}
		return 0, s.ended
	}
	n := copy(out, s.ready)
	s.ready = s.ready[n:]
	return n, nil
}

// overlap is the length of the longest end of text that starts the key, and is no part of a whole one.
func overlap(text, key string) int {
	if at := strings.LastIndex(text, key); at >= 0 {
		text = text[at+len(key):]
	}
	n := min(len(text), len(key)-1)
	for n > 0 && !strings.HasSuffix(text, key[:n]) {
		n--
	}
	return max(n, 0)
}
