package publish

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// VerifyOptions are what it takes to make a site's pages again. They are as in Options.
type VerifyOptions struct {
	Generator   string
	Render      func(io.Writer, *result.Page) error
	RenderAtlas func(*result.Atlas) (map[string][]byte, error)
}

// checkPage holds the command and the page of one study's site against its evidence.
func (v *Verification) checkPage(s *engine.Stored, own *study.Study, manifest *site.Manifest, options VerifyOptions) error {
	command := reproduce(s)
	// Another release may ask for trust in other things.
	if stated := manifest.Reproduce; stated != command && (v.isOwn || withoutTrust(stated) != withoutTrust(command)) {
		v.Data.differs(fmt.Sprintf("%s: the command to reproduce it is %q, but the study gives %q", site.ManifestName, stated, command))
	}
	page, err := render(s, command, manifest.Generator, options.Render)
	if err != nil {
		return err
	}
	sources := map[string]bool{resultsdir.RequestName: true, resultsdir.ResultsName: true, resultsdir.AuditName: true}
	for name := range own.Files {
		sources[resultsdir.StudyName+"/"+name] = true
	}
	for _, run := range v.Results.Runs {
		sources[resultsdir.CapturesName+"/"+run.ID+".json"] = true
	}
	v.checkRendered(s.Dir(), manifest, map[string][]byte{site.PageName: page}, func(name string) bool { return sources[name] })
	return nil
}

func withoutTrust(command string) string { return strings.TrimSuffix(command, " --trust") }

// checkRendered holds all files but the sources against what this release makes of those.
// A site can name any release as its maker, so a difference in another's pages leaves them unchecked.
func (v *Verification) checkRendered(dir string, manifest *site.Manifest, files map[string][]byte, isSource func(name string) bool) {
	var differing []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if stored, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name))); err != nil || !bytes.Equal(stored, files[name]) {
			differing = append(differing, name+" is not what the evidence gives")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Files)) {
		if files[name] == nil && !isSource(name) {
			differing = append(differing, name+" is no part of the site")
		}
	}
	if v.isOwn {
		v.Pages.differs(differing...)
	} else if len(differing) > 0 {
		v.Pages.cannotCheck(fmt.Sprintf("They are not what this release makes, and the site says that another made them: %s. "+
			"Verify it with that release, or publish it again with this one.", cmp.Or(manifest.Generator, "one that names no version")))
	}
}

// checkAtlas verifies each study, holds the histories against them, and makes all other files again.
func (v *Verification) checkAtlas(dir string, manifest *site.Manifest, options VerifyOptions) error {
	v.Results = &result.Results{}
	for _, name := range manifest.Atlas.Studies {
		part, err := Verify(filepath.Join(dir, atlasStudies, name), options)
		if err != nil {
			return err
		}
		v.absorb(path.Join(atlasStudies, name), part)
		v.isOwn = v.isOwn && part.isOwn
		if own, err := site.ReadManifest(filepath.Join(dir, atlasStudies, name)); err != nil || own.Generator != manifest.Generator {
			v.Pages.differs(path.Join(atlasStudies, name) + " names another dyetrace than the atlas")
		}
	}
	atlas, conflicts, err := readAtlas(dir, manifest)
	if err != nil {
		return err
	}
	v.Data.differs(conflicts...)
	if len(atlas.Histories) > 0 {
		v.Data.cannotCheck("A history has no captures. It was held against the results where both have a release, and only `dyetrace history` can check the rest.")
	}
	files, err := options.RenderAtlas(atlas)
	if err != nil {
		return err
	}
	v.checkRendered(dir, manifest, files, func(name string) bool {
		inStudy := func(study string) bool { return strings.HasPrefix(name, path.Join(atlasStudies, study)+"/") }
		return slices.ContainsFunc(manifest.Atlas.Studies, inStudy) || slices.ContainsFunc(atlas.Histories, func(h result.PublishedHistory) bool { return h.Path == name })
	})
	return nil
}

func (v *Verification) absorb(folder string, part Verification) {
	for whole, own := range map[*Checked]Checked{&v.Hashes: part.Hashes, &v.Data: part.Data, &v.Pages: part.Pages} {
		for _, line := range own.Differences {
			whole.differs(folder + ": " + line)
		}
		whole.cannotCheck(own.Unchecked...)
	}
	if part.Results != nil {
		v.Results.Runs = append(v.Results.Runs, part.Results.Runs...)
		v.Results.Expectations = append(v.Results.Expectations, part.Results.Expectations...)
	}
}
