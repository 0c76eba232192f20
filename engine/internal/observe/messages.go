package observe

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/result"
)

// requestMessages has the messages of each step's last request.
func (o *observer) requestMessages() map[string][]result.RequestMessage {
	if o.capture.Messages != nil {
		return o.capture.Messages
	}
	// Each request repeats the messages of the one before.
	known := map[*wire.Content]result.RequestMessage{}
	return byStep(o.main, func(r *request) []result.RequestMessage {
		system, history := []result.RequestMessage{}, []result.RequestMessage(nil)
		for _, part := range r.Parts {
			isSystem := slices.ContainsFunc(part.Texts, func(text wire.Text) bool { return text.Place == wire.System })
			if !isSystem && !r.InHistory(part) {
				continue
			}
			if _, seen := known[part.Content]; !seen {
				known[part.Content] = messageOf(part)
			}
			if r.InHistory(part) {
				history = append(history, known[part.Content])
			} else {
				system = append(system, known[part.Content])
			}
		}
		return append(system, history...)
	})
}

func messageOf(part wire.Part) result.RequestMessage {
	var texts []string
	for _, text := range part.Texts {
		if text.Value != "" && !repeatsToolName(text) {
			texts = append(texts, text.Value)
		}
	}
	text := strings.Clone(strings.Join(texts, "\n"))
	message := result.RequestMessage{Role: part.Role(), Kind: "empty", Text: text, Length: utf8.RuneCountInString(text)}
	switch {
	case len(part.Results) > 0:
		message.Kind = "result"
	case part.Calls():
		message.Kind = "call"
	case len(part.Tools)+len(part.Deferred) > 0:
		message.Kind = "tools"
	case len(part.Media) > 0:
		message.Kind = "media"
	case text != "":
		message.Kind = "text"
	}
	return message
}

// maskMessages keeps each message's length, and the lines that hold a server's or the user's text or that a pattern matches.
func (m *masker) maskMessages(patterns []string) map[string][]result.RequestMessage {
	masked := map[string]string{"": ""}
	all := m.observer.requestMessages()
	for step, messages := range all {
		all[step] = slices.Clone(messages)
		for i, message := range messages {
			if _, done := masked[message.Text]; !done {
				masked[message.Text] = m.keepLines(message.Text, append(m.serverSpans(message.Text), firstMatches(patterns, message.Text)...))
			}
			all[step][i].Text = masked[message.Text]
		}
	}
	return all
}

func firstMatches(patterns []string, text string) (spans []align.Span) {
	for _, pattern := range patterns {
		if compiled, err := regexp.Compile(pattern); err == nil {
			for _, match := range compiled.FindAllStringIndex(text, 1) {
				spans = append(spans, align.Span(match))
			}
		}
	}
	return spans
}
