package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/audit"
	"github.com/dyetrace/dyetrace/engine/internal/server/config"
	"github.com/dyetrace/dyetrace/engine/result"
)

// ServerSet is the servers that an audit gives each app together.
type ServerSet struct {
	Recordings []*Recording
	// Skipped are the servers of a config that could not be recorded.
	Skipped []result.SkippedServer
}

// RecordServers records for an audit: a command, a URL, or the named servers of a config. With no
// name it takes all that the config has switched on, and skips those that cannot be recorded.
//
// With several servers, a call is of the form `server/tool={...}`. A call of a tool that dyetrace is
// not given waits for the audit, since an app may be. Recordings that the audit emits over keep their results.
func RecordServers(ctx context.Context, server Server, names []string, options AuditOptions) (*ServerSet, error) {
	user := &notifier{onLog: options.Log}
	maySkip := server.Config != "" && len(names) == 0
	names, err := chooseServers(server, names, user)
	if err != nil {
		return nil, err
	}
	chosen, err := splitServers(server, names)
	if err != nil {
		return nil, err
	}
	set := &ServerSet{}
	for _, one := range chosen {
		lead, file := "", ""
		if len(chosen) > 1 {
			lead, file = one.Name+": ", studyName(one.Name)
		}
		if options.Emit != "" {
			one.Earlier, err = ReadRecording(options.recordingPath(file))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("%w; mend it, or move it away to record without its results", err)
			}
		}
		recording, err := begin(ctx, one)
		switch {
		case err == nil:
			set.Recordings = append(set.Recordings, recording)
			user.log("%s%s", lead, recording.Summary())
		case maySkip && len(chosen) > 1 && ctx.Err() == nil:
			set.Skipped = append(set.Skipped, result.SkippedServer{Name: one.Name, Cause: "it could not be recorded; the audit's log says why"})
			user.log("%sskipped: %v", lead, err)
		default:
			return nil, fmt.Errorf("%s%w", lead, err)
		}
	}
	if len(set.Recordings) == 0 {
		return nil, fmt.Errorf("no server of %s could be recorded", server.Config)
	}
	return set, nil
}

// chooseServers names the servers of a config to record. A command or a URL is one server without a name.
func chooseServers(server Server, names []string, user *notifier) (chosen []string, err error) {
	for _, name := range names {
		if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	switch {
	case server.Config == "" && len(chosen) > 1:
		return nil, errors.New("several --server need a --config to find them in")
	case server.Config == "":
		return []string{""}, nil
	case len(chosen) > 0:
		return chosen, nil
	}
	file, err := config.Read(server.Config)
	if err != nil {
		return nil, err
	}
	on, off := file.Names()
	if len(on) == 0 {
		return nil, allSwitchedOff(server.Config, off)
	}
	if len(off) > 0 {
		user.log("%s has switched off %s", server.Config, strings.Join(off, ", "))
	}
	return on, nil
}

func allSwitchedOff(path string, names []string) error {
	return fmt.Errorf("%s has only servers that are switched off: %s; to start one all the same, name it with --server", path, strings.Join(names, ", "))
}

// splitServers makes a Server for each name, with the calls that are meant for it.
func splitServers(server Server, names []string) (all []Server, err error) {
	for _, name := range names {
		one := server
		one.Name = name
		if len(names) > 1 {
			one.Calls = nil
		}
		all = append(all, one)
	}
	if len(names) < 2 {
		return all, nil
	}
	if len(server.Headers) > 0 || server.Transport != "" || server.ClientID != "" {
		return nil, errors.New("--header, --transport and --client-id are for one server; choose it with --server, or put them into the config")
	}
	for _, call := range server.Calls {
		at := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(call, name+"/") })
		if at < 0 {
			return nil, fmt.Errorf("--call %s: with several servers, write server/tool, where the server is one of %s", calledTool(call), strings.Join(names, ", "))
		}
		all[at].Calls = append(all[at].Calls, strings.TrimPrefix(call, names[at]+"/"))
	}
	return all, nil
}

// studyName is a server's name without the slashes that a study cannot take.
func studyName(name string) string { return strings.ReplaceAll(name, "/", "_") }

// isLive reports whether a server can still be recorded for further clients.
func (s *ServerSet) isLive() bool {
	return slices.ContainsFunc(s.Recordings, func(r *Recording) bool { return r.session != nil })
}

// names says what the apps call each server. given is the user's choice for a lone one.
func (s *ServerSet) names(given string) (names []string, err error) {
	if len(s.Recordings) == 0 {
		return nil, errors.New("there is no server to audit")
	} else if given != "" && len(s.Recordings) > 1 {
		return nil, errors.New("--name is for one server")
	}
	for _, r := range s.Recordings {
		stem := cmp.Or(given, studyName(r.Name), audit.Name(r.recording))
		name := stem
		for number := 2; slices.Contains(names, name); number++ {
			name = fmt.Sprint(stem, number)
		}
		names = append(names, name)
	}
	return names, nil
}
