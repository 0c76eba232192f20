package engine

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// PublishOptions say how to publish results.
type PublishOptions struct {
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

// Publish writes a static site. It is built aside and checked first: its own
// evidence must give the same findings as the raw captures.
func (s *Stored) Publish(options PublishOptions) error {
	return options.stage(func(staging string) error {
		from, cleanUp, err := s.publishable(options)
		if err != nil {
			return err
		}
		defer cleanUp()
		original, err := from.Check(nil)
		if err != nil {
			return err
		}
		p := &publisher{from: from, to: staging, PublishOptions: options, scrubber: site.NewScrubber()}
		return p.write(original)
	})
}

// stage has a site built aside, and then moves it into Out.
func (o PublishOptions) stage(build func(staging string) error) error {
	out := filepath.Clean(o.Out)
	if entries, _ := os.ReadDir(out); slices.ContainsFunc(entries, isVisible) && (!o.Overwrite || !site.Is(out) && !site.IsAtlas(out)) {
		return fmt.Errorf("%s is not empty; --overwrite replaces an earlier site, and nothing else", out)
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(out), ".publish-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := build(staging); err != nil {
		return err
	}
	return replaceContents(out, staging)
}

func isVisible(entry fs.DirEntry) bool { return !strings.HasPrefix(entry.Name(), ".") }

// replaceContents moves a staged site in. What the earlier site did not bring, such as a .git or a CNAME, stays.
func replaceContents(out, staging string) error {
	staged, err := os.ReadDir(staging)
	if err := errors.Join(err, os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	outdated := []string{resultsdir.AuditName, site.ArchiveName}
	if earlier, err := site.ReadManifest(out); err == nil {
		for name := range earlier.Files {
			top, _, _ := strings.Cut(name, "/")
			outdated = append(outdated, top)
		}
	}
	present, err := os.ReadDir(out)
	for _, entry := range present {
		isStaged := slices.ContainsFunc(staged, func(other fs.DirEntry) bool { return other.Name() == entry.Name() })
		if isVisible(entry) && (isStaged || slices.Contains(outdated, entry.Name())) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(out, entry.Name())))
		}
	}
	for _, entry := range slices.DeleteFunc(staged, func(entry fs.DirEntry) bool { return !isVisible(entry) }) {
		err = errors.Join(err, os.Rename(filepath.Join(staging, entry.Name()), filepath.Join(out, entry.Name())))
	}
	return err
}

type publisher struct {
	PublishOptions
	from     *Stored
	to       string
	scrubber *site.Scrubber
}

func (p *publisher) file(name string, data []byte) error {
	return resultsdir.WriteFile(filepath.Join(p.to, filepath.FromSlash(name)), p.scrubber.Scrub(data))
}

func (p *publisher) write(original *result.Results) error {
	published, err := p.writeStudy()
	if err != nil {
		return err
	}
	if err := p.writeCaptures(published, original); err != nil {
		return err
	}
	results, err := published.Check(nil)
	if err != nil {
		return err
	}
	expected := findings.From(original)
	if err := jsondoc.Decode(p.scrubber.Scrub(expected.Text()), expected); err != nil {
		return err
	}
	if changes := findings.Diff(expected.Within(findings.From(results)), findings.From(results)); len(changes) > 0 {
		return &BrokenOff{fmt.Errorf("masking the evidence would change a finding (%v); publish with --raw", changes[0])}
	}
	if err := published.folder.WriteResults(results); err != nil {
		return err
	}
	if err := p.writeAudit(published, results); err != nil {
		return err
	}
	manifest := site.Manifest{Masked: !p.Raw, Reproduce: reproduce(published), Generator: p.Generator}
	page, err := published.render(manifest.Reproduce, p.Generator, p.Render)
	if err != nil {
		return err
	}
	return errors.Join(resultsdir.WriteFile(filepath.Join(p.to, site.PageName), page), manifest.Seal(p.to), manifest.Pack(p.to))
}

// writeAudit derives the audit, if there is one, from the site's own results.
func (p *publisher) writeAudit(published *Stored, results *result.Results) error {
	audit, err := p.from.Audit()
	if audit == nil || err != nil {
		return err
	}
	audit, err = reassess(published.own, results, audit)
	if err != nil {
		return err
	}
	return jsondoc.WriteFile(published.folder.Path(resultsdir.AuditName), audit)
}

func (s *Stored) render(reproduce, generator string, render func(io.Writer, *result.Page) error) ([]byte, error) {
	page, err := s.Page()
	if err != nil {
		return nil, err
	}
	page.Reproduce, page.Generator, page.Archive = reproduce, generator, site.ArchiveName
	var html bytes.Buffer
	err = render(&html, page)
	return html.Bytes(), err
}

// writeStudy starts the site with the study and the request, and opens it.
func (p *publisher) writeStudy() (*Stored, error) {
	own, err := p.from.study()
	if err != nil {
		return nil, err
	}
	for name, data := range own.Files {
		if err := p.file(resultsdir.StudyName+"/"+name, data); err != nil {
			return nil, err
		}
	}
	request := p.from.folder.Request
	request.Study.Shown, request.Origin = resultsdir.StudyName, ""
	published := &Stored{folder: resultsdir.At(p.to)}
	published.folder.Request = request
	scrubbed, err := published.study()
	if err != nil {
		return nil, err
	}
	published.folder.Request.Digest = scrubbed.Digest()
	return published, p.file(resultsdir.RequestName, jsondoc.Indented(published.folder.Request))
}

func (p *publisher) writeCaptures(published *Stored, original *result.Results) error {
	if err := os.MkdirAll(published.folder.Path(resultsdir.CapturesName), 0o755); err != nil {
		return err
	}
	return p.from.copyCaptures(original, published, p.writeCapture)
}

// copyCaptures calls write, in parallel, with each capture that the results rest on and its job in the other folder's study.
func (s *Stored) copyCaptures(results *result.Results, to *Stored, write func(*capture.Capture, study.Job) error) error {
	jobs, err := to.own.Plan(to.folder.Request.Selection)
	if err != nil {
		return err
	}
	causes := map[string]string{}
	for _, run := range results.Runs {
		causes[run.ID] = run.Cause
	}
	return newLedger(to.own, to.folder, jobs).each(func(i int) error {
		c, err := s.folder.Captures.Read(jobs[i].ID())
		if errors.Is(err, fs.ErrNotExist) || err == nil && causes[c.Run.ID] == causeOtherInputs {
			return nil
		} else if err != nil {
			return err
		}
		return write(c, jobs[i])
	})
}

func (p *publisher) writeCapture(c *capture.Capture, job study.Job) error {
	if !p.Raw {
		observe.Mask(c)
	}
	// Scrubbing may have touched the study.
	c.Inputs = job.Scenario.Inputs(job.Agent)
	return p.file(resultsdir.CapturesName+"/"+c.Run.ID+".json", jsondoc.Indented(c))
}

func reproduce(published *Stored) string {
	command := []string{"dyetrace", "run", "."}
	if published.folder.Request.Live {
		command = append(command, "--live")
	}
	if len(published.own.Untrusted) > 0 {
		command = append(command, "--trust")
	}
	return strings.Join(command, " ")
}

// reproduceScenario is the command for one scenario, on the agents that were published.
func reproduceScenario(published *Stored, scenario string) string {
	var args []string
	add := func(flag string, values ...string) {
		// These flags take a line of CSV.
		var line strings.Builder
		_ = csv.NewWriter(&line).WriteAll([][]string{values}) // a Builder does not fail
		args = append(args, flag+"="+strings.TrimSuffix(line.String(), "\n"))
	}
	add("--scenario", scenario)
	if agents := published.folder.Request.Selection.Agents; len(agents) > 0 {
		add("--agent", agents...)
	}
	return reproduce(published) + " " + shellquote.Join(args...)
}
