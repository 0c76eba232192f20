package publish

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/history"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/internal/study"
)

// The folders of an atlas that hold its sources. Each study is a site of its own.
const (
	atlasStudies   = "studies"
	atlasHistories = "histories"
)

// writeAtlas writes one site of several results folders and histories.
func (o Options) writeAtlas(paths []string, aside *staging) error {
	manifest := &site.Manifest{Masked: !o.Raw, Generator: o.Generator, Atlas: &site.Sources{}}
	for _, source := range paths {
		add := o.addStudy
		if history.Is(source) {
			add = addHistory
		}
		if err := add(manifest.Atlas, source, aside); err != nil {
			return err
		}
	}
	atlas, conflicts, err := readAtlas(aside.dir, manifest)
	if err != nil {
		return err
	}
	if len(conflicts) > 0 {
		return errors.New(strings.Join(conflicts, "\n"))
	}
	files, err := o.RenderAtlas(atlas)
	for name, data := range files {
		err = errors.Join(err, aside.write(filepath.Join(aside.dir, filepath.FromSlash(name)), data))
	}
	return errors.Join(err, manifest.Seal(aside.dir))
}

// addStudy publishes results under their study's name or, if that is taken, under their folder's.
func (o Options) addStudy(sources *site.Sources, dir string, aside *staging) error {
	stored, err := engine.Open(dir)
	if err != nil {
		return err
	}
	if audit, err := stored.Audit(); audit != nil || err != nil {
		return errors.Join(err, fmt.Errorf("%s is an audit, which is published by itself", dir))
	}
	name := study.BaseName(stored.Folder().Request.Study.Shown)
	if name == resultsdir.StudyName || slices.Contains(sources.Studies, study.Slug(name)) {
		name = study.BaseName(dir)
	}
	name = study.Slug(name)
	if slices.Contains(sources.Studies, name) {
		return fmt.Errorf("%s would be a second study named %q; give its folder another name", dir, name)
	}
	sources.Studies = append(sources.Studies, name)
	return o.writeSite(stored, aside, filepath.Join(aside.dir, atlasStudies, name))
}

func addHistory(sources *site.Sources, source string, aside *staging) error {
	h, err := trials.Read(history.File(source))
	if err != nil {
		return err
	}
	name := study.Slug(study.BaseName(h.Study)) + "." + study.Slug(h.Agent) + ".json"
	switch {
	case h.Shard != "":
		return fmt.Errorf("%s is shard %s of a history; merge the shards first", source, h.Shard)
	case slices.Contains(sources.Histories, name):
		return fmt.Errorf("%s is a second history of agent %q in study %q", source, h.Agent, h.Study)
	}
	sources.Histories = append(sources.Histories, name)
	return aside.write(filepath.Join(aside.dir, atlasHistories, name), []byte(site.NewScrubber().Scrub(string(h.Text()))))
}
