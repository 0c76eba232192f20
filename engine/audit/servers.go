package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/recording"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Servers is the servers that an audit gives each app together.
type Servers struct {
	Recordings []*recording.Recording
	// Skipped are the servers of a config that could not be recorded.
	Skipped []result.SkippedServer
}

// Record records for an audit: a command, a URL, or the named servers of a config. With no
// name it takes all that the config has switched on, and skips those that cannot be recorded.
//
// With several servers, a call is of the form `server/tool={...}`. A call of a tool that dyetrace is
// not given waits for the audit, since an app may be. Recordings that the audit emits over keep their results.
func Record(ctx context.Context, server recording.Server, names []string, options Options) (*Servers, error) {
	maySkip := server.Config != "" && len(names) == 0
	chosen, err := server.Split(names, options.Logf)
	if err != nil {
		return nil, err
	}
	set := &Servers{}
	for _, one := range chosen {
		lead, file := "", ""
		if len(chosen) > 1 {
			lead, file = one.Name+": ", studyName(one.Name)
		}
		if options.Emit != "" {
			one.Earlier, err = recording.Read(options.recordingPath(file))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("%w; mend it, or move it away to record without its results", err)
			}
		}
		recorded, err := recording.Begin(ctx, one)
		switch {
		case err == nil:
			set.Recordings = append(set.Recordings, recorded)
			options.Logf("%s%s", lead, recorded.Summary())
		case maySkip && len(chosen) > 1 && ctx.Err() == nil:
			set.Skipped = append(set.Skipped, result.SkippedServer{Name: one.Name, Cause: "it could not be recorded; the audit's log says why"})
			options.Logf("%sskipped: %v", lead, err)
		default:
			return nil, fmt.Errorf("%s%w", lead, err)
		}
	}
	if len(set.Recordings) == 0 {
		return nil, fmt.Errorf("no server of %s could be recorded", server.Config)
	}
	return set, nil
}

// studyName is a server's name without the slashes that a study cannot take.
func studyName(name string) string { return strings.ReplaceAll(name, "/", "_") }

// isLive reports whether a server can still be recorded for further clients.
func (s *Servers) isLive() bool {
	return slices.ContainsFunc(s.Recordings, (*recording.Recording).IsLive)
}

// names says what the apps call each server. given is the user's choice for a lone one.
func (s *Servers) names(given string) (names []string, err error) {
	if given != "" && len(s.Recordings) != 1 {
		return nil, errors.New("--name is for one server")
	}
	for _, r := range s.Recordings {
		stem := cmp.Or(given, studyName(r.Name), assess.Name(r.Declared()))
		name := stem
		for number := 2; slices.Contains(names, name); number++ {
			name = fmt.Sprint(stem, number)
		}
		names = append(names, name)
	}
	return names, nil
}
