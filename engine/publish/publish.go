// Package publish turns results into static sites that others can verify and reproduce, and verifies such sites.
package publish

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/audit"
	"github.com/dyetrace/dyetrace/engine/history"
	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Options say how to publish results.
type Options struct {
	// Out is the site's folder. Overwrite allows replacing an earlier site there.
	Out       string
	Overwrite bool
	// Raw keeps the apps' own text in the evidence.
	Raw bool
	// WithResults keeps the calls of a recording, whose results are the user's real data.
	WithResults bool
	// Log may be nil.
	Log func(message string)
	// Render writes a study's page. RenderAtlas gives the files that an atlas has besides its studies and histories, by path.
	Render      func(io.Writer, *result.Page) error
	RenderAtlas func(*result.Atlas) (map[string][]byte, error)
	// Generator is the version of dyetrace that the site names as its maker.
	Generator string
}

// Site writes the static site of one results folder, or an atlas of several and of histories.
func Site(ctx context.Context, paths []string, options Options) error {
	return options.stage(ctx, func(aside *staging) error {
		if len(paths) > 1 || history.Is(paths[0]) {
			return options.writeAtlas(paths, aside)
		}
		stored, err := engine.Open(paths[0])
		if err != nil {
			return err
		}
		return options.writeSite(stored, aside, aside.dir)
	})
}

// writeSite writes the site of one study into a folder within the staging.
func (o Options) writeSite(from *engine.Stored, aside *staging, dir string) error {
	p := &publisher{Options: o, from: from, aside: aside, to: dir, scrubber: site.NewScrubber()}
	cleanUp, err := p.leaveOutCalls()
	if err != nil {
		return err
	}
	defer cleanUp()
	return p.write()
}

type publisher struct {
	Options
	from     *engine.Stored
	aside    *staging
	to       string
	scrubber *site.Scrubber
}

func (p *publisher) file(name string, data []byte) error {
	return p.aside.write(filepath.Join(p.to, filepath.FromSlash(name)), []byte(p.scrubber.Scrub(string(data))))
}

// write checks the site before it seals it: its own evidence must give the same findings as the raw captures.
func (p *publisher) write() error {
	published, err := p.writeStudy()
	if err != nil {
		return err
	}
	if err := copyCaptures(p.from, published, p.writeCapture); err != nil {
		return err
	}
	results, err := published.CheckForPage()
	if err != nil {
		return err
	}
	if err := p.checkFindings(findings.From(results)); err != nil {
		return err
	}
	if err := published.Folder().WriteResults(results); err != nil {
		return err
	}
	if err := p.writeAudit(published, results); err != nil {
		return err
	}
	manifest := site.Manifest{Masked: !p.Raw, Reproduce: reproduce(published), Generator: p.Generator}
	page, err := render(published, manifest.Reproduce, p.Generator, p.Render)
	if err != nil {
		return err
	}
	return errors.Join(p.aside.write(filepath.Join(p.to, site.PageName), page), manifest.Seal(p.to), manifest.Pack(p.to))
}

// checkFindings holds the site's findings against those of the raw captures. The stored results have
// those already, so the captures are observed again only if those results are missing, older or different.
func (p *publisher) checkFindings(found *findings.Findings) error {
	differences := func(original *result.Results) []result.Change {
		expected := findings.From(original)
		_ = jsondoc.Decode([]byte(p.scrubber.Scrub(string(expected.Text()))), expected) // scrubbing only swaps letters
		return findings.Diff(expected.Within(found), found)
	}
	if stored, err := p.from.Results(); err == nil && stored.Method == result.Method && len(differences(stored)) == 0 {
		return nil
	}
	original, err := p.from.Check(nil)
	if err != nil {
		return err
	}
	if changes := differences(original); len(changes) > 0 {
		return &engine.BrokenOff{Cause: fmt.Errorf("masking the evidence would change a finding (%v); publish with --raw", changes[0])}
	}
	return nil
}

// writeAudit derives the audit, if there is one, from the site's own results.
func (p *publisher) writeAudit(published *engine.Stored, results *result.Results) error {
	stated, err := p.from.Audit()
	if stated == nil || err != nil {
		return err
	}
	derived, err := audit.Reassess(published, results, stated)
	if err != nil {
		return err
	}
	return audit.Store(published.Dir(), derived)
}

func render(s *engine.Stored, reproduce, generator string, write func(io.Writer, *result.Page) error) ([]byte, error) {
	page, err := s.Page()
	if err != nil {
		return nil, err
	}
	page.Reproduce, page.Generator, page.Archive = reproduce, generator, site.ArchiveName
	var html bytes.Buffer
	err = write(&html, page)
	return html.Bytes(), err
}

// writeStudy starts the site with the study and the request, and opens it.
func (p *publisher) writeStudy() (*engine.Stored, error) {
	own, err := p.from.Study()
	if err != nil {
		return nil, err
	}
	for name, data := range own.Files {
		if err := p.file(resultsdir.StudyName+"/"+name, data); err != nil {
			return nil, err
		}
	}
	request := p.from.Folder().Request
	request.Study.Shown, request.Origin = resultsdir.StudyName, ""
	makeCaptures := func() error { return os.MkdirAll(filepath.Join(p.to, resultsdir.CapturesName), 0o755) }
	if err := errors.Join(p.file(resultsdir.RequestName, jsondoc.Indented(request)), p.aside.guard(makeCaptures)); err != nil {
		return nil, err
	}
	published, err := engine.Open(p.to)
	if err != nil {
		return nil, err
	}
	// Scrubbing may have touched the study.
	scrubbed, err := published.Study()
	if err != nil {
		return nil, err
	}
	published.Folder().Request.Digest = scrubbed.Digest()
	return published, p.file(resultsdir.RequestName, jsondoc.Indented(published.Folder().Request))
}

// copyCaptures calls write, in parallel, with each capture of one folder and its job in the other folder's study.
func copyCaptures(from, to *engine.Stored, write func(*capture.Capture, study.Job) error) error {
	own, err := to.Study()
	if err != nil {
		return err
	}
	jobs, err := own.Plan(to.Folder().Request.Selection)
	if err != nil {
		return err
	}
	byID := map[string]study.Job{}
	for _, job := range jobs {
		byID[job.ID()] = job
	}
	return from.EachCapture(func(c *capture.Capture) error {
		if job, planned := byID[c.Run.ID]; planned {
			return write(c, job)
		}
		return nil
	})
}

func (p *publisher) writeCapture(c *capture.Capture, job study.Job) error {
	if !p.Raw {
		observe.Mask(c, observe.Options(job.Scenario.MeasureFor(job.Agent.Name)))
	}
	// Scrubbing may have touched the study.
	c.Inputs = job.Scenario.Inputs(job.Agent)
	file, err := os.Create(filepath.Join(p.to, resultsdir.CapturesName, c.Run.ID+".json"))
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<16)
	for piece := range c.Published {
		out.WriteString(p.scrubber.Scrub(piece))
	}
	return errors.Join(out.Flush(), file.Close())
}
