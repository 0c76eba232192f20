package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/internal/store/baseline"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
)

// Options say how to audit a server.
type Options struct {
	engine.Options
	// Apps are "app", "app@version" or a group. Default: the apps that are App.ByDefault. An app
	// without a version stands for its tested releases or, with Latest, for the newest that there are.
	Apps []string
	// Workspace is the folder of a project whose instruction files and skills are audited too. With it, there need be no server.
	Workspace string
	// Through are gateways as "name" or "name@version", nearest to the app first. Each app is run through them as well as directly.
	Through []string
	// Name is what the apps call a lone server. Default: a word of its own name.
	Name string
	// Off lists the rules to leave out.
	Off []string
	// Emit is a .cue file or a folder to write the generated study to, with its recording.
	Emit string

	// Baseline is the file of accepted losses and token budgets. Update writes today's into it.
	Baseline string
	Update   bool
	// TryFixes tries mechanical edits on a copy of the recording, and writes those that work into Out.
	TryFixes bool
	// Deadline is how long one run may take. Default: that of any study.
	Deadline time.Duration
	// Rerun starts the apps even where an earlier audit ran them on the same recording.
	Rerun bool
	// Terminal runs the apps in their own interface, and reports what reaches the model unseen by the person.
	Terminal bool
}

// Rule is a rule of the audit.
type Rule = assess.Rule

// Rules lists the audit's rules, worst first.
func Rules() []Rule { return assess.Rules() }

// Check finds bad options, so that no server need be started for them.
func (o Options) Check() error {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	for _, id := range o.Off {
		if !slices.Contains(ids, id) {
			return fmt.Errorf("there is no rule %q%s", id, suggest.Hint(id, ids))
		}
	}
	if o.Deadline < 0 {
		return errors.New("--deadline cannot be negative")
	}
	if err := o.checkEmit(o.studyPath(), o.recordingPath("")); err != nil {
		return err
	}
	if _, err := o.baseline(); err != nil {
		return err
	}
	if _, err := o.project(); err != nil {
		return err
	}
	if _, err := o.gateways(); err != nil {
		return err
	}
	_, err := o.targets()
	return err
}

func (o Options) gateways() (gateways []*recipe.Recipe, err error) {
	book := recipe.NewBook()
	for _, named := range o.Through {
		if name, _, _ := strings.Cut(named, "@"); !book.IsGateway(name) {
			return nil, fmt.Errorf("there is no gateway %q%s", name, suggest.Hint(name, recipe.Gateways()))
		}
		releases, err := engine.ParseReleases([]string{named})
		if err != nil {
			return nil, err
		}
		gateway, err := book.Read(releases[0].App, recipe.Settings{Version: releases[len(releases)-1].Version})
		if err != nil {
			return nil, err
		}
		gateways = append(gateways, gateway)
	}
	return gateways, nil
}

// checkEmit refuses to emit over files, unless that is allowed.
func (o Options) checkEmit(paths ...string) error {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && o.Emit != "" && !o.Overwrite {
			return fmt.Errorf("%s exists; pass --overwrite to replace it", path)
		}
	}
	return nil
}

// baseline is nil if the audit has none, and empty if Update is to make one.
func (o Options) baseline() (*baseline.Baseline, error) {
	if o.Baseline == "" && o.Update {
		return nil, errors.New("--update needs --baseline FILE")
	} else if o.Baseline == "" {
		return nil, nil
	}
	accepted, err := baseline.Read(o.Baseline)
	switch {
	case errors.Is(err, fs.ErrNotExist) && o.Update:
		return &baseline.Baseline{Apps: map[string]baseline.App{}}, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no baseline %s; write it with --update", o.Baseline)
	}
	return accepted, err
}

func (o Options) apps() []string {
	if len(o.Apps) == 0 {
		return recipe.Defaults()
	}
	return o.Apps
}

// withNewest settles what Latest means, so that the generated study names exact releases.
func (o Options) withNewest(ctx context.Context) (Options, error) {
	if !o.Latest {
		return o, nil
	}
	releases, err := engine.ParseReleases(o.apps())
	if err != nil {
		return o, err
	}
	named := o.Apps
	o.Apps, o.Latest = nil, false
	for _, release := range releases {
		if !slices.Contains(named, release.String()) {
			if release, err = release.Newest(ctx); err != nil {
				return o, &engine.BrokenOff{Cause: err}
			}
		}
		o.Apps = append(o.Apps, release.String())
	}
	return o, nil
}

func (o Options) targets() (releases []assess.Target, err error) {
	parsed, err := engine.ParseReleases(o.apps())
	if err != nil {
		return nil, err
	}
	book := recipe.NewBook()
	for _, release := range parsed {
		if book.IsGateway(release.App) {
			return nil, fmt.Errorf("%s is a gateway; name it with --through", release.App)
		}
		rendered, err := book.Read(release.App, recipe.Settings{Version: release.Version, Terminal: o.Terminal})
		if err != nil {
			return nil, err
		}
		if o.Terminal && rendered.Terminal == nil {
			return nil, fmt.Errorf("the recipe of %s does not describe a terminal interface", release.App)
		}
		releases = append(releases, assess.Target{App: release.App, Version: release.Version, Recipe: rendered})
	}
	return releases, nil
}

// studyPath is where the generated study is emitted.
func (o Options) studyPath() string {
	if strings.HasSuffix(o.Emit, ".cue") {
		return o.Emit
	}
	return filepath.Join(o.Emit, "study.cue")
}

// recordingPath is where a server's recording is emitted. The name is "" for a lone server.
func (o Options) recordingPath(server string) string {
	if stem, ok := strings.CutSuffix(o.Emit, ".cue"); ok {
		return stem + "." + fileFor("recording", server)
	}
	return filepath.Join(o.Emit, fileFor("recording", server))
}

// fileFor is "recording.json" for a lone server, whose name is "", and "recording.shop.json" for one of several.
func fileFor(stem, server string) string {
	return strings.TrimSuffix(stem+"."+url.PathEscape(server), ".") + ".json"
}
