package engine

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/dyetrace/dyetrace/engine/internal/audit"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// publishable is the folder to make a site from: this one or, if its recordings have calls that are
// not to be published, a temporary copy without them. cleanUp removes that copy.
func (s *Stored) publishable(options PublishOptions) (_ *Stored, cleanUp func(), err error) {
	own, err := s.study()
	if err != nil {
		return nil, nil, err
	}
	user, w := &notifier{onLog: options.Log}, &withholder{from: s, files: maps.Clone(own.Files)}
	w.emptyRecordings()
	if len(w.tools) == 0 {
		return s, func() {}, nil
	} else if options.WithResults {
		user.log("the site holds the real arguments and results of %s", w.count())
		return s, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "dyetrace-publish-")
	if err != nil {
		return nil, nil, err
	}
	w.to = &Stored{folder: resultsdir.At(dir)}
	if err := w.copy(); err != nil {
		os.RemoveAll(dir)
		return nil, nil, fmt.Errorf("%s has the real results of recorded calls, and they cannot be left out: %w; to publish them, pass --with-results", s.Dir(), err)
	}
	user.log("left out the arguments and results of %s; --with-results publishes them", w.count())
	return w.to, func() { os.RemoveAll(dir) }, nil
}

// withholder copies results as if their recordings had no calls. An audit's runs then end before their first call.
type withholder struct {
	from, to *Stored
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

func (w *withholder) copy() (err error) {
	request := w.from.folder.Request
	if w.audit, err = w.from.Audit(); err != nil {
		return err
	} else if w.audit != nil {
		if w.files[request.Study.Entry], err = audit.WithoutCalls(w.files[request.Study.Entry]); err != nil {
			return err
		}
	}
	if err := w.to.folder.Begin(request, w.files); err != nil {
		return err
	}
	if _, err := w.to.study(); err != nil {
		return err
	}
	before, err := w.from.Check(nil)
	if err != nil {
		return err
	}
	if err := w.from.copyCaptures(before, w.to, w.writeCapture); err != nil {
		return err
	}
	return w.compare(before)
}

func (w *withholder) writeCapture(c *capture.Capture, job study.Job) error {
	if w.audit != nil {
		c.EndBeforeCalls()
	}
	for _, message := range c.MCP {
		if tool := message.Body.Get("params.name").Str; message.Method() == "tools/call" && slices.Contains(w.tools, tool) {
			return fmt.Errorf("run %s calls the tool %q", job.ID(), tool)
		}
	}
	c.Design, c.Inputs = job.Scenario.Design(job.Agent), job.Scenario.Inputs(job.Agent)
	return w.to.folder.Captures.Write(c)
}

// compare makes sure that what the copy says is true of the whole runs, and stores its audit.
func (w *withholder) compare(before *result.Results) error {
	after, err := w.to.Check(nil)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(before.Runs, after.Runs, func(a, b result.Run) bool { return a.Status == b.Status }) ||
		!slices.EqualFunc(before.Expectations, after.Expectations, func(a, b result.Expectation) bool { return a.Verdict == b.Verdict }) {
		return errors.New("a verdict depends on them")
	}
	if w.audit == nil {
		return nil
	}
	whole, wholeErr := reassess(w.from.own, before, w.audit)
	part, partErr := reassess(w.to.own, after, w.audit)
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
	if jsondoc.Of(whole.Losses) != jsondoc.Of(part.Losses) || slices.ContainsFunc(part.Texts, differs) {
		return errors.New("what the audit found of other texts depends on them")
	}
	part.WithheldCalls = len(w.tools)
	return storeAudit(w.to.Dir(), part)
}
