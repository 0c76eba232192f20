package scripted

import (
	"context"
	"errors"
	"fmt"

	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

func needsLogin(s *stub.Stub) bool { return s.Declared.UsesOAuth() && !s.Declared.Auth.NoLogin }

// logIn has the user log in to each server that uses OAuth. A login that
// fails is an error, since the run would then show nothing of what it is about.
func (p *Player) logIn(ctx context.Context) error {
	for _, s := range p.stubs {
		if !needsLogin(s) {
			continue
		}
		if !p.recipe.LogsIn {
			s.NoteLogin(script.Unsupported)
			continue
		}
		err := p.sitThrough(ctx, Turn{Verb: script.Login, Text: s.Declared.Name})
		if err == nil && !s.Authorised() {
			err = errors.New("the app fetched no token")
		}
		if err != nil {
			return fmt.Errorf("while logging in to server %q: %w", s.Declared.Name, err)
		}
		s.NoteLogin(script.Done)
	}
	return nil
}
