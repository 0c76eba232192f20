package driver

import (
	"regexp"
	"sync"
)

// IDWatcher finds a conversation's id in what an app prints. The first one counts,
// since later output may quote a server. It is safe for concurrent use.
type IDWatcher struct {
	// pattern is nil if there is nothing to look for.
	pattern *regexp.Regexp

	mu sync.Mutex
	// recent is the end of the output so far, in which the id may have begun.
	recent []byte
	id     string
}

// NewIDWatcher takes a valid pattern with one group, or "".
func NewIDWatcher(pattern string) *IDWatcher {
	if pattern == "" {
		return &IDWatcher{}
	}
	return &IDWatcher{pattern: regexp.MustCompile(pattern)}
}

// Watch takes in more of the output.
func (w *IDWatcher) Watch(data []byte) {
	const longestMatch = 1024
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pattern == nil {
		return
	}
	w.recent = append(w.recent, data...)
	if match := w.pattern.FindSubmatchIndex(w.recent); match != nil && match[2] >= 0 {
		w.id = string(w.recent[match[2]:match[3]])
		// A match that reaches the end may yet grow.
		if match[1] < len(w.recent) {
			w.pattern = nil
		}
	}
	w.recent = w.recent[max(0, len(w.recent)-longestMatch):]
}

// ID is "" until the app has printed one.
func (w *IDWatcher) ID() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.id
}
