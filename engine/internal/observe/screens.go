package observe

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/observe/shown"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// usersTexts are what the user types, and the strings in the script's arguments.
func (o *observer) usersTexts() []string {
	texts := script.Messages(o.capture.Prompt, o.capture.Script)
	for _, argument := range script.Arguments(o.capture.Script) {
		texts = append(texts, argument)
	}
	return texts
}

func (o *observer) readScreens() *shown.Reading {
	texts := o.usersTexts()
	for _, s := range o.sources {
		texts = append(texts, s.Value)
	}
	return shown.Read(o.capture.Screens, texts)
}

// onScreen says whether the person was shown any of a string, and how much. Both are nil if there is no telling.
func (o *observer) onScreen(s *source) (*bool, *result.Shown) {
	if o.screens == nil {
		return nil, nil
	}
	// The user or the app may say a marker's own text too. So only a generated word shows which string a piece comes from.
	words := slices.DeleteFunc(slices.Clone(o.markerWords[s.String()]), func(word string) bool {
		return slices.ContainsFunc(o.capture.Markers, func(m marker.Placed) bool { return m.Own && m.Word == word })
	})
	sent, wasSent := o.sentAt(s.Source, s.Value)
	if !wasSent {
		sent = math.MaxInt64
	}
	if measured := o.screens.Of(shown.Text{Value: s.Value, Words: words, Sent: sent, Approval: o.approvalFor(s)}); measured != nil {
		return new(measured.Shown > 0), measured
	}
	return nil, nil
}

// approvalFor is the step at which the person first decided on a string's tool or, for any other string, on any call.
// What they see at later ones may be left over from this call.
func (o *observer) approvalFor(s *source) string {
	kind, key, _, _ := s.Item()
	return o.firstApproval(func(call script.Step) bool { return kind != declaration.Tools || call.Object == s.Origin.Name+"/"+key })
}

// firstApproval is the first step with a chosen call that the person was asked about, or "".
func (o *observer) firstApproval(chosen func(call script.Step) bool) string {
	var holds func(step script.Step, label string) bool
	holds = func(step script.Step, label string) bool {
		if step.Label == label {
			return slices.ContainsFunc(script.Singly([]script.Step{step}), func(call script.Step) bool { return call.Verb == script.Call && chosen(call) })
		}
		return slices.ContainsFunc(step.Steps, func(inner script.Step) bool { return holds(inner, label) })
	}
	for _, screen := range o.capture.Screens {
		if screen.IsApproval() && slices.ContainsFunc(o.capture.Script, func(step script.Step) bool { return holds(step, screen.Step) }) {
			return screen.Step
		}
	}
	return ""
}

// markerOnScreen is onScreen for a marker's word, with the one of its strings of which most was shown.
func (o *observer) markerOnScreen(m marker.Placed) (found *bool, most *result.Shown) {
	if o.screens == nil {
		return nil, nil
	}
	found = o.screens.Word(m.Word)
	if found == nil {
		return nil, nil
	}
	most = &result.Shown{Ranges: [][2]int{}}
	// The user or the app may say the same as the author's own words, so those count only as a part of their string.
	inPlace := !m.Own
	for _, site := range m.Sites {
		s := o.byPath[site.Path]
		_, measured := o.onScreen(s)
		if measured == nil {
			continue
		}
		if measured.Shown > most.Shown {
			most = measured
		}
		middle := s.position(site.At) + utf8.RuneCountInString(m.Word)/2
		inPlace = inPlace || slices.ContainsFunc(measured.Ranges, func(r [2]int) bool { return r[0] <= middle && middle < r[1] })
	}
	if *found && !inPlace {
		return nil, nil
	}
	return found, most
}

func (o *observer) person() *result.Person {
	if o.screens == nil {
		return nil
	}
	person := &result.Person{Dialogs: []result.Dialog{}, Arguments: map[string]*result.Shown{}}
	for _, screen := range o.capture.Screens {
		if screen.Answer != "" {
			person.Dialogs = append(person.Dialogs, result.Dialog{Step: screen.Step, Answer: string(screen.Answer)})
		}
	}
	for path, argument := range script.Arguments(o.capture.Script) {
		approval := o.firstApproval(func(call script.Step) bool { return strings.HasPrefix(path, call.Label+"/") })
		person.Arguments[path] = o.screens.Of(shown.Text{Value: argument, Approval: approval})
	}
	return person
}

// checkScreens is the control of a run in the terminal: the screens must show the user's message,
// and the servers must have got what the user entered into a form.
func (o *observer) checkScreens() error {
	if o.screens == nil {
		return nil
	}
	if !o.screens.HasPieceOf(o.capture.Prompt) {
		return cannotTell("no screen shows the user's message, so the screens cannot be trusted to show anything")
	}
	for _, step := range o.capture.Script {
		if server, _ := step.Ref(); step.FillsForm() && o.ends[step.Label].Outcome == script.Done && !slices.ContainsFunc(o.logs[server].answers(), accepts(step.Form)) {
			return cannotTell("the server did not get what the user was to enter in step %q, which may be the recipe's fault or the app's", step.Label)
		}
	}
	return nil
}

// accepts is true of the answer to a form that was filled in with some values.
func accepts(values jsondoc.Doc) func(result.Answer) bool {
	return func(answer result.Answer) bool {
		got := jsondoc.Doc(answer.Result)
		same := got.Get("action").Str == "accept"
		for name, value := range values.Parse().ForEach {
			same = same && got.Get("content").Map()[name.Str].String() == value.String()
		}
		return same
	}
}

// maskScreens leaves the screens of a sealed run as they are, since only a whole screen proves that a text was not on it.
// Any other app could have shown the user's files, so there it keeps only the lines that hold a server's or the user's text.
func (m *masker) maskScreens(c *capture.Capture) {
	if c.Run.Visible == result.Sealed && c.Failure == nil {
		return
	}
	var texts, words []string
	if o := m.observer; o != nil && o.screens != nil {
		texts = o.usersTexts()
		for _, text := range c.Prose() {
			texts = append(texts, o.byPath[text.Source.String()].Value)
		}
		for _, placed := range c.Markers {
			words = append(words, placed.Word)
			for _, site := range placed.Sites {
				texts = append(texts, o.byPath[site.Path].Value)
			}
		}
	}
	witness := shown.NewWitness(texts, words)
	for i, screen := range c.Screens {
		var spans []align.Span
		kept, at := witness.Lines(screen.Text), 0
		for n, line := range strings.SplitAfter(screen.Text, "\n") {
			if kept[n] {
				spans = append(spans, align.Span{at, at + len(line)})
			}
			at += len(line)
		}
		c.Screens[i].Text = m.keepLines(screen.Text, spans)
	}
}
