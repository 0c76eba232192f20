package publish

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/audit"
	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// leaveOutCalls looks for recorded calls that are not to be published. If there are any, it has
// the publisher read from a temporary copy of the results without them. cleanUp removes that copy.
func (p *publisher) leaveOutCalls() (cleanUp func(), err error) {
	own, err := p.from.Study()
	if err != nil {
		return nil, err
	}
	w, log := &withholder{from: p.from, files: maps.Clone(own.Files)}, engine.Options{Log: p.Log}.Logf
	w.emptyRecordings()
	if len(w.tools) == 0 {
		return func() {}, nil
	} else if p.WithResults {
		log("the site holds the real arguments and results of %s", w.count())
		return func() {}, nil
	}
	dir := filepath.Join(p.aside.dir, ".without-calls")
	if err := w.copy(p.aside, dir); err != nil {
		return nil, fmt.Errorf("%s has the real results of recorded calls, and they cannot be left out: %w; to publish them, pass --with-results", p.from.Dir(), err)
	}
	log("left out the arguments and results of %s; --with-results publishes them", w.count())
	p.from = w.to
	return func() { os.RemoveAll(dir) }, nil
}

// withholder copies results as if their recordings had no calls. An audit's runs then end before their first call.
type withholder struct {
	from, to *engine.Stored
	files    map[string][]byte
	// tools has the tool of each call that is left out.
	tools []string
	// audit is nil for an ordinary study, whose script only its author can change.
	audit *result.Audit
}

func (w *withholder) count() string { return english.Plural(len(w.tools), "recorded call", "") }

func (w *withholder) emptyRecordings() {
	for name, data := range w.files {
		if recording, err := declaration.ParseRecording(data); err == nil && len(recording.Calls) > 0 {
			for _, call := range recording.Calls {
				w.tools = append(w.tools, call.Tool)
			}
			recording.Calls = nil
			w.files[name] = jsondoc.Indented(recording)
		}
	}
}

func (w *withholder) copy(aside *staging, dir string) (err error) {
	request := w.from.Folder().Request
	if w.audit, err = w.from.Audit(); err != nil {
		return err
	} else if w.audit != nil {
		if w.files[request.Study.Entry], err = assess.WithoutCalls(w.files[request.Study.Entry]); err != nil {
			return err
		}
	}
	if err := aside.guard(func() error { return errors.Join(os.Mkdir(dir, 0o700), resultsdir.At(dir).Begin(request, w.files)) }); err != nil {
		return err
	}
	if w.to, err = engine.Open(dir); err != nil {
		return err
	}
	before, err := w.from.Check(nil)
	if err != nil {
		return err
	}
	if err := copyCaptures(w.from, w.to, w.writeCapture); err != nil {
		return err
	}
	return w.compare(before)
}

func (w *withholder) writeCapture(c *capture.Capture, job study.Job) error {
	if w.audit != nil {
		c.EndBeforeCalls()
	}
	for _, message := range c.AllMCP() {
		if tool := message.Body.Get("params.name").Str; message.Method() == "tools/call" && slices.Contains(w.tools, tool) {
			return fmt.Errorf("run %s calls the tool %q", job.ID(), tool)
		}
	}
	for _, own := range c.WithProbes() {
		own.Design, own.Inputs = job.Scenario.Design(job.Agent, own.Length), job.Scenario.Inputs(job.Agent)
	}
	return w.to.Folder().Captures.Write(c)
}

// compare makes sure that what the copy says is true of the whole runs, and stores its audit.
func (w *withholder) compare(before *result.Results) error {
	after, err := w.to.Check(nil)
	if err != nil {
		return err
	}
	// An audit's verdicts are its losses, which are compared below.
	if !slices.EqualFunc(before.Runs, after.Runs, func(a, b result.Run) bool { return a.Status == b.Status }) ||
		w.audit == nil && !slices.EqualFunc(before.Expectations, after.Expectations, func(a, b result.Expectation) bool { return a.Verdict == b.Verdict }) {
		return errors.New("a verdict depends on them")
	}
	if w.audit == nil {
		return nil
	}
	whole, wholeErr := audit.Reassess(w.from, before, w.audit)
	part, partErr := audit.Reassess(w.to, after, w.audit)
	if err := errors.Join(wholeErr, partErr); err != nil {
		return err
	}
	wholeTexts := map[[3]string]result.AuditText{}
	for _, text := range whole.Texts {
		wholeTexts[[3]string{text.App, text.Version, text.Path}] = text
	}
	differs := func(text result.AuditText) bool {
		inWhole := wholeTexts[[3]string{text.App, text.Version, text.Path}]
		// The person may have been shown a text only when asked to approve a call.
		return text.Fate != inWhole.Fate || text.Kept != inWhole.Kept || text.Shown != nil && inWhole.Shown != nil && *text.Shown != *inWhole.Shown
	}
	ofDefinitions := slices.DeleteFunc(whole.Losses, func(l result.AuditLoss) bool { return l.OfResult })
	isSame := func(a, b result.AuditLoss) bool {
		a.Detail = b.Detail // the copy lacks the app's own words on a crash
		return jsondoc.Of(a) == jsondoc.Of(b)
	}
	if !slices.EqualFunc(ofDefinitions, part.Losses, isSame) || slices.ContainsFunc(part.Texts, differs) {
		return errors.New("what the audit found of other texts depends on them")
	}
	part.WithheldCalls = len(w.tools)
	return audit.Store(w.to.Dir(), part)
}
