package engine

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/store/history"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/study"
)

// The folders of an atlas that hold its sources. Each study is a site of its own.
const (
	atlasStudies   = "studies"
	atlasHistories = "histories"
)

// PublishAtlas writes one static site of several results folders and histories.
func PublishAtlas(paths []string, options PublishOptions) error {
	return options.stage(func(staging string) error {
		manifest := &site.Manifest{Masked: !options.Raw, Generator: options.Generator, Atlas: &site.Sources{}}
		for _, source := range paths {
			add := options.addStudy
			if IsHistory(source) {
				add = addHistory
			}
			if err := add(manifest.Atlas, source, staging); err != nil {
				return err
			}
		}
		atlas, conflicts, err := readAtlas(staging, manifest)
		if err != nil {
			return err
		}
		if len(conflicts) > 0 {
			return errors.New(strings.Join(conflicts, "\n"))
		}
		files, err := options.RenderAtlas(atlas)
		for name, data := range files {
			err = errors.Join(err, resultsdir.WriteFile(filepath.Join(staging, filepath.FromSlash(name)), data))
		}
		return errors.Join(err, manifest.Seal(staging))
	})
}

// addStudy publishes results under their study's name or, if that is taken, under their folder's.
func (o PublishOptions) addStudy(sources *site.Sources, dir, staging string) error {
	stored, err := Open(dir)
	if err != nil {
		return err
	}
	if audit, err := stored.Audit(); audit != nil || err != nil {
		return errors.Join(err, fmt.Errorf("%s is an audit, which is published by itself", dir))
	}
	name := baseName(stored.folder.Request.Study.Shown)
	if name == resultsdir.StudyName || slices.Contains(sources.Studies, study.Slug(name)) {
		name = baseName(dir)
	}
	name = study.Slug(name)
	if slices.Contains(sources.Studies, name) {
		return fmt.Errorf("%s would be a second study named %q; give its folder another name", dir, name)
	}
	sources.Studies, o.Out = append(sources.Studies, name), filepath.Join(staging, atlasStudies, name)
	return stored.Publish(o)
}

// baseName is a study's without the folders above it, which are the machine's own.
func baseName(location string) string {
	absolute, _ := filepath.Abs(location) // it fails only without a working folder
	return strings.TrimSuffix(filepath.Base(absolute), ".cue")
}

func addHistory(sources *site.Sources, source, staging string) error {
	h, err := history.Read(historyFile(source))
	if err != nil {
		return err
	}
	name := study.Slug(baseName(h.Study)) + "." + study.Slug(h.Agent) + ".json"
	switch {
	case h.Shard != "":
		return fmt.Errorf("%s is shard %s of a history; merge the shards first", source, h.Shard)
	case slices.Contains(sources.Histories, name):
		return fmt.Errorf("%s is a second history of agent %q in study %q", source, h.Agent, h.Study)
	}
	sources.Histories = append(sources.Histories, name)
	return resultsdir.WriteFile(filepath.Join(staging, filepath.FromSlash(path.Join(atlasHistories, name))), site.NewScrubber().Scrub(h.Text()))
}
