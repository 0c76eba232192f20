package driver

import (
	"bytes"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// turnWatcher signals when the app prints the text that ends a turn. Apps also print what servers
// and the model say, which may hold that very text. So in a line of JSON only the top-level
// fields count, and in any other line the text counts only if the model is not amid a call.
type turnWatcher struct {
	output  io.Writer
	seen    chan struct{}
	calling func() bool
	// onJSON gets each whole line of JSON. It may be nil.
	onJSON func(line string)
	// signal is "" for an app that ends its turn by exiting.
	signal string
	// line is what has come of a line of JSON, or else the end of the last write, in which the signal may have begun.
	line    []byte
	midLine bool
	isJSON  bool
}

func (w *turnWatcher) Write(data []byte) (int, error) {
	n, err := w.output.Write(data)
	for piece := range bytes.Lines(data) {
		if (w.signal != "" || w.onJSON != nil) && w.ends(piece) && w.signal != "" {
			select {
			case w.seen <- struct{}{}:
			default:
			}
		}
	}
	return n, err
}

// ends takes in a line or a piece of one, and reports whether it completes the signal.
func (w *turnWatcher) ends(piece []byte) bool {
	if !w.midLine {
		w.isJSON = piece[0] == '{'
	}
	w.line, w.midLine = append(w.line, piece...), !bytes.HasSuffix(piece, []byte("\n"))
	if w.isJSON && w.midLine {
		return false
	}
	text := string(w.line)
	if w.isJSON {
		w.line = nil
		if w.onJSON != nil {
			w.onJSON(text)
		}
		return strings.Contains(text, w.signal) && strings.Contains(topLevel(text), w.signal)
	}
	w.line = w.line[max(0, len(w.line)-max(0, len(w.signal)-1)):]
	return strings.Contains(text, w.signal) && !w.calling()
}

// topLevel is a line of JSON without the objects and lists within it.
func topLevel(line string) string {
	var kept strings.Builder
	done := 0
	for _, value := range gjson.Parse(line).ForEach {
		if value.Type == gjson.JSON {
			kept.WriteString(line[done:value.Index])
			done = value.Index + len(value.Raw)
		}
	}
	return kept.String() + line[done:]
}
