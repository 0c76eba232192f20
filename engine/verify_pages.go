package engine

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

	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/result"
)

// VerifyOptions are what it takes to make a site's pages again. They are as in PublishOptions. Without them no page is checked.
type VerifyOptions struct {
	Generator   string
	Render      func(io.Writer, *result.Page) error
	RenderAtlas func(*result.Atlas) (map[string][]byte, error)
}

// checkPage holds the command and the page of one study's site against its evidence.
func (v *Verification) checkPage(s *Stored, manifest *site.Manifest, options VerifyOptions) error {
	command := reproduce(s)
	// Another release may ask for trust in other things.
	if stated := manifest.Reproduce; stated != command && (manifest.Generator == options.Generator && options.Generator != "" || withoutTrust(stated) != withoutTrust(command)) {
		v.Differences = append(v.Differences, fmt.Sprintf("%s: the command to reproduce it is %q, but the study gives %q", site.ManifestName, stated, command))
	}
	if options.Render == nil {
		v.Unchecked = append(v.Unchecked, "The page was checked by its hash only.")
		return nil
	}
	page, err := s.render(command, manifest.Generator, options.Render)
	if err == nil {
		v.checkRendered(s.Dir(), manifest, options, map[string][]byte{site.PageName: page})
	}
	return err
}

func withoutTrust(command string) string { return strings.TrimSuffix(command, " --trust") }

// checkRendered compares files with what this release makes of the same evidence. Only its own must be the same.
func (v *Verification) checkRendered(dir string, manifest *site.Manifest, options VerifyOptions, files map[string][]byte) {
	var differing []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if stored, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name))); err != nil || !bytes.Equal(stored, files[name]) {
			differing = append(differing, name+" is not what the evidence gives")
		}
	}
	if manifest.Generator == options.Generator {
		v.Differences = append(v.Differences, differing...)
	} else if len(differing) > 0 {
		v.Unchecked = append(v.Unchecked, fmt.Sprintf("It says that another dyetrace made it (%s), so its pages were checked by their hashes only. "+
			"Verify it with that release, or publish its results again with this one.", cmp.Or(manifest.Generator, "one that names no version")))
	}
}

// checkAtlas verifies each study, holds the histories against them, and makes all other files again.
func (v *Verification) checkAtlas(dir string, manifest *site.Manifest, options VerifyOptions) error {
	v.Results = &result.Results{}
	for _, name := range manifest.Atlas.Studies {
		part, err := VerifyWith(filepath.Join(dir, atlasStudies, name), options)
		if err != nil {
			return err
		}
		v.absorb(path.Join(atlasStudies, name), part)
		// Otherwise one study's page could be changed by saying that another release made it.
		if own, err := site.ReadManifest(filepath.Join(dir, atlasStudies, name)); err != nil || own.Generator != manifest.Generator {
			v.Differences = append(v.Differences, path.Join(atlasStudies, name)+" names another dyetrace than the atlas")
		}
	}
	atlas, conflicts, err := readAtlas(dir, manifest)
	if err != nil {
		return err
	}
	v.Differences = append(v.Differences, conflicts...)
	if len(atlas.Histories) > 0 {
		v.Unchecked = append(v.Unchecked, "A history has no captures. It was held against the results where both have a release, and only `dyetrace history` can check the rest.")
	}
	if options.RenderAtlas == nil {
		return nil
	}
	files, err := options.RenderAtlas(atlas)
	if err != nil {
		return err
	}
	v.checkRendered(dir, manifest, options, files)
	for _, name := range slices.Sorted(maps.Keys(manifest.Files)) {
		inStudy := func(study string) bool { return strings.HasPrefix(name, path.Join(atlasStudies, study)+"/") }
		isSource := slices.ContainsFunc(manifest.Atlas.Studies, inStudy) || slices.ContainsFunc(atlas.Histories, func(h result.PublishedHistory) bool { return h.Path == name })
		if !isSource && files[name] == nil && manifest.Generator == options.Generator {
			v.Differences = append(v.Differences, name+" is no part of the atlas")
		}
	}
	return nil
}

func (v *Verification) absorb(folder string, part Verification) {
	for _, line := range part.Differences {
		v.Differences = append(v.Differences, folder+": "+line)
	}
	for _, line := range part.Corrections {
		v.Corrections = append(v.Corrections, folder+": "+line)
	}
	v.Unchecked = append(v.Unchecked, part.Unchecked...)
	if part.Results != nil {
		v.Results.Runs = append(v.Results.Runs, part.Results.Runs...)
		v.Results.Expectations = append(v.Results.Expectations, part.Results.Expectations...)
	}
}
