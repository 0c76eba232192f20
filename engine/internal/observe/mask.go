package observe

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Mask takes the app's own text out of a capture, and keeps what an observation
// rests on: the structure of the requests, the user's and the model's words, and
// every line that holds a server's or a workspace's text, or offers one of their tools or skills.
// If the options have a crash judged, the app's error stays too.
func Mask(c *capture.Capture, options Options) {
	for _, probe := range c.Probes {
		Mask(probe, Options{Crash: true})
	}
	m := &masker{verdicts: map[string]string{}, masks: map[string]string{}, lengths: map[int]int{}, parts: map[[2]string]jsondoc.Doc{}}
	if o, err := read(c); err == nil {
		m.observer, m.whole = o, slices.Clone(o.messages)
		for _, placed := range c.Markers {
			m.whole = append(m.whole, align.NewSent(placed.Word))
		}
		for _, server := range c.Servers {
			for _, block := range server.Media() {
				m.whole = append(m.whole, align.NewSent(block.Value))
			}
		}
		m.learnAll(o)
		if options.Messages && c.Messages == nil {
			c.Messages = m.maskMessages(options.Patterns)
		}
	}
	for _, exchange := range c.AllExchanges() {
		if exchange.Body != "" {
			exchange.Body = m.maskBody(exchange.Body)
		}
		// A gateway's error may quote the request.
		if exchange.Kind != capture.Loop || exchange.Origin > 0 && exchange.Status != http.StatusOK {
			exchange.Reply = m.maskReply(exchange)
		}
	}
	m.maskScreens(c)
	failure, isJudged := c.Failure, options.judgesCrash(c)
	c.DropAppsWords()
	if isJudged {
		c.Failure = failure
	}
}

// maskBody masks each part of a request only once, since every request repeats those before it.
func (m *masker) maskBody(body jsondoc.Doc) jsondoc.Doc {
	return body.MapParts(func(path []string, part jsondoc.Doc) jsondoc.Doc {
		key := [2]string{strings.Join(path[:min(1, len(path))], ""), string(part)}
		if m.parts[key] == "" {
			m.parts[key] = part.MapStrings(func(within []string, text string) string { return m.mask(slices.Concat(path, within), text) })
		}
		return m.parts[key]
	})
}

// maskReply keeps only the token counts of a reply outside the loop, which may quote the app.
func (m *masker) maskReply(exchange *capture.Exchange) string {
	format := wire.ForPath(exchange.Path)
	if format == nil || exchange.Reply == "" {
		return ""
	}
	_, body := (&wire.Request{Format: format}).Encode(wire.Reply{Text: m.masked(exchange.Reply), Usage: format.Decode(exchange.Reply).Usage})
	return body
}

type masker struct {
	observer *observer
	// whole are the texts of which only a whole copy keeps its line: the user's messages, the markers' words and base64.
	whole []*align.Sent
	// verdicts has the masked form of each text that a model was shown. Any other text is masked whole.
	verdicts map[string]string
	// masks has the mask of each text so far, and lengths counts the texts of each length.
	masks   map[string]string
	lengths map[int]int
	// parts has the masked form of each part of a body so far, by its field and its JSON.
	parts map[[2]string]jsondoc.Doc
}

// masked is a text's mask. Texts that differ get masks that differ, which keeps a change between requests in view.
func (m *masker) masked(text string) string {
	if m.masks[text] == "" {
		length := utf8.RuneCountInString(text)
		m.masks[text] = fmt.Sprintf("[masked: %d]", length)
		m.lengths[length]++
		if m.lengths[length] > 1 {
			m.masks[text] = fmt.Sprintf("[masked: %d #%d]", length, m.lengths[length])
		}
	}
	return m.masks[text]
}

func (m *masker) mask(path []string, text string) string {
	if verdict, ok := m.verdicts[text]; ok {
		return verdict
	}
	if rest, ok := strings.CutPrefix(text, wire.BillingBlock); ok {
		return wire.BillingBlock + m.masked(rest)
	}
	field := ""
	if len(path) > 0 {
		field = path[len(path)-1]
	}
	// A schema may list several types.
	isType := len(path) > 1 && path[len(path)-2] == "type" && strings.Trim(field, "0123456789") == ""
	structural := isType || wire.IsEnvelope(field) || slices.Contains([]string{"name", "namespace", "tool_name", "model"}, field)
	if text == "" || structural && !strings.ContainsAny(text, " \n") {
		return text
	}
	return m.masked(text)
}

// learnAll decides on the texts on both sides of each gateway before the model.
func (m *masker) learnAll(o *observer) {
	if c, _ := withoutTranslator(o.capture); c != nil {
		if earlier, err := read(c); err == nil {
			m.learnAll(earlier)
		}
	}
	m.observer = o
	for _, conversation := range o.conversations {
		m.learn(conversation)
	}
}

// learn decides on each text of a conversation's requests.
func (m *masker) learn(c *conversation) {
	offered := map[string]bool{}
	for _, match := range c.resolved() {
		offered[match.Name] = true
	}
	for r, part := range c.distinctParts {
		for _, media := range part.Media {
			m.keepMedia(jsondoc.Doc(part.Raw), media.Data)
		}
		offers := slices.DeleteFunc(slices.Clone(c.observer.catalog.In(r.Request, part)), func(o toolaccess.Offer) bool { return !offered[o.Name] })
		for _, offer := range offers {
			if offer.Tool != nil {
				offer.Tool.Definition.MapStrings(func(_ []string, text string) string { return m.keep(text) })
			}
		}
		for _, text := range part.Texts {
			m.learnText(text, offers)
		}
	}
}

func (m *masker) keep(text string) string {
	m.verdicts[text] = text
	return text
}

func (m *masker) keepMedia(part jsondoc.Doc, data string) {
	part.MapStrings(func(_ []string, text string) string {
		if strings.HasSuffix(text, data) {
			m.keep(text)
		}
		return text
	})
}

func (m *masker) learnText(text wire.Text, offers []toolaccess.Offer) {
	if text.Place == wire.Other || m.verdicts[text.Value] == text.Value {
		return
	}
	// The script asked for these results, so they are the server's words in the app's frame.
	if text.Place == wire.Assistant || slices.ContainsFunc(m.observer.capture.Steps, func(end capture.StepEnd) bool { return text.Answers(end.Replies()...) }) ||
		text.Place == wire.Result && len(offers) > 0 {
		m.keep(text.Value)
		return
	}
	spans := m.serverSpans(text.Value)
	for _, offer := range offers {
		for from := 0; offer.Tool == nil; {
			at := strings.Index(text.Value[from:], offer.Text)
			if at < 0 || offer.Text == "" {
				break
			}
			spans, from = append(spans, align.Span{from + at, from + at + len(offer.Text)}), from+at+len(offer.Text)
		}
	}
	if len(spans) > 0 && len(m.observer.capture.Servers) > 1 {
		// The lines that name a server say whose text follows.
		for _, label := range m.observer.labels(text.Value) {
			spans = append(spans, label.Span)
		}
	}
	if len(spans) > 0 {
		m.verdicts[text.Value] = m.keepLines(text.Value, spans)
	}
}

// serverSpans finds the user's words and all copies of the servers' strings in a text.
func (m *masker) serverSpans(text string) (spans []align.Span) {
	in := &sample{Text: wire.Text{Value: text}}
	seen := in.seen()
	spans = m.observer.skillSpans(in)
	for _, whole := range m.whole {
		spans = append(spans, whole.Occurrences(seen)...)
	}
	keepPartial := func(partial align.Copy) {
		for i, span := range partial.Spans {
			// A cut's notice is part of the observation, and may start a line of its own.
			if i == 0 && !partial.Whole {
				span[1] = len(text) - len(strings.TrimLeft(text[span[1]:], " \t\r\n")) + 1
			}
			spans = append(spans, span)
		}
	}
	var files []*source
	for _, s := range m.observer.sources {
		words := m.observer.markerWords[s.String()]
		if isFiled(s.Source) {
			files = append(files, s)
		}
		if len(s.Value) < minMasked && !s.IsInstructions() && s.Value != text {
			continue
		}
		whole := s.sent().Occurrences(seen)
		spans = append(spans, whole...)
		if len(whole) == 0 && (!isFiled(s.Source) || len(words) > 0) {
			keepPartial(s.copyIn(in, words, anyPiece))
		}
	}
	copies := copiesOfFiles(files, in)
	for of, own := range toldApart(copies, in) {
		keepPartial(copies[of])
		keepPartial(own)
	}
	return spans
}

// minMasked is the length below which a server's string, such as "object", does not keep a line of the app's.
const minMasked = 12

// keepLines keeps the lines that the spans touch, and puts one mask for each run of the others.
func (m *masker) keepLines(text string, spans []align.Span) string {
	var out strings.Builder
	hidden, end := 0, 0
	flush := func(upTo int) {
		if run := text[hidden:upTo]; strings.TrimSpace(run) == "" {
			out.WriteString(run)
		} else {
			out.WriteString(m.masked(run) + run[len(strings.TrimRight(run, "\n")):])
		}
	}
	for line := range strings.Lines(text) {
		begin := end
		end += len(line)
		if align.Overlaps(align.Span{begin, end}, spans) {
			flush(begin)
			out.WriteString(line)
			hidden = end
		}
	}
	flush(len(text))
	return out.String()
}
