package terminal

import (
	"errors"
	"slices"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

// arrive waits for the input line. A patient person also waits for the servers, unless the app does not start them by itself.
func (p *Person) arrive(patient bool) error {
	if err := p.awaitInput(); err != nil || !patient {
		return err
	}
	for {
		started, err := p.await(serverPatience, func(string) bool { return p.around.Wire().Started })
		if err != nil {
			return err
		}
		if started || !p.around.Wire().Starting {
			return p.rest(turnPatience)
		}
	}
}

// awaitInput closes notices until the input line takes a message.
func (p *Person) awaitInput() error {
	for {
		var notice *recipe.Notice
		err := p.expect("its input line", func(screen string) bool {
			notice = p.noticeOn(screen)
			return notice != nil || p.shows(screen, p.guide.Ready)
		})
		if err != nil || notice == nil {
			return err
		}
		if err := p.dismiss(notice); err != nil {
			return err
		}
	}
}

func (p *Person) noticeOn(screen string) *recipe.Notice {
	if at := slices.IndexFunc(p.guide.Notices, func(notice recipe.Notice) bool { return p.shows(screen, notice.Shows) }); at >= 0 {
		return &p.guide.Notices[at]
	}
	return nil
}

func (p *Person) dismiss(notice *recipe.Notice) error {
	if err := p.enter(notice.Keys); err != nil {
		return err
	}
	return p.expect("what is behind a notice", func(screen string) bool { return !p.shows(screen, notice.Shows) })
}

// situation is what the screen and the wire together say of a turn.
type situation int

const (
	unknown situation = iota
	underWay
	atRest
	atNotice
	atApproval
	atForm
	toInterrupt
)

// turn is one message of the person's, and all that follows from it.
type turn struct {
	*Person
	// before is how the wire stood when the message was entered.
	before Wire
	// stopped says that the person has interrupted or refused a call, at which an app may end the turn.
	stopped bool
}

// takeTurn enters a message, and sees to the app until it is ready for the next.
func (p *Person) takeTurn(keys []recipe.Key) error {
	if err := p.awaitInput(); err != nil {
		return err
	}
	t := &turn{Person: p, before: p.around.Wire()}
	if err := p.enter(keys); err != nil {
		return err
	}
	for {
		if over, err := t.attend(); err != nil {
			return err
		} else if over {
			p.turnEnds <- struct{}{}
			return nil
		}
	}
}

// read goes by the wire where it can, since a server's text on the screen could look like anything.
func (t *turn) read(screen string, wire Wire) situation {
	isOpen := func(dialog *recipe.Dialog) bool {
		return dialog != nil && !wire.Asking && t.shows(screen, dialog.Shows)
	}
	switch {
	case len(t.interrupts) > 0:
		return toInterrupt
	case isOpen(t.guide.Form) && wire.Calls > 0:
		return atForm
	case isOpen(t.guide.Approval) && wire.Calling:
		return atApproval
	case t.noticeOn(screen) != nil:
		return atNotice
	case wire.Asking || t.shows(screen, t.guide.Busy):
		return underWay
	case wire.Serving && wire.Calling && !t.stopped || wire.Starting:
		return underWay
	case t.shows(screen, t.guide.Ready):
		return atRest
	}
	return unknown
}

// attend deals with the present situation, and reports whether the turn is over.
func (t *turn) attend() (over bool, err error) {
	wire := t.around.Wire()
	now := t.read(t.Screen(), wire)
	lasts := func(patience time.Duration) (bool, error) {
		moved, err := t.await(patience, func(screen string) bool {
			latest := t.around.Wire()
			return latest != wire || t.read(screen, latest) != now
		})
		return !moved && err == nil, err
	}
	switch now {
	case toInterrupt:
		<-t.interrupts
		t.stopped = true
		return false, t.enter(t.guide.Interrupt)
	case atNotice:
		if notice := t.noticeOn(t.Screen()); notice != nil {
			err = t.dismiss(notice)
		}
		return false, err
	case atApproval, atForm:
		// The person reads the dialog once it is all there.
		if open, err := lasts(turnPatience); !open {
			return false, err
		}
		if err := t.answer(now); err != nil {
			return false, err
		}
		if stuck, err := lasts(dialogPatience); !stuck || now == atApproval {
			return false, err // a call that was made together with this one has a dialog like it
		}
		return false, &Unexpected{"the end of the form"}
	case underWay:
		return false, t.blink()
	case atRest:
		if wire.Requests == t.before.Requests || wire.Calling && !t.stopped {
			return lasts(callPatience)
		}
		return lasts(turnPatience)
	default:
		stuck, err := lasts(screenPatience)
		if stuck {
			err = errors.Join(err, &Unexpected{"its input line, a dialog or a turn under way"})
		}
		return false, err
	}
}

// blink lets a moment pass, without asking whether the app is working.
func (t *turn) blink() error {
	select {
	case <-t.gone:
		return errGone
	case <-time.After(glance):
		return nil
	}
}

// answer records a dialog, and does what the person intends.
func (t *turn) answer(dialog situation) error {
	intent := t.intent.Load()
	var answer capture.Answer
	var keys []recipe.Key
	switch {
	case dialog == atApproval && intent.Refuse:
		answer, keys, t.stopped = capture.Refused, t.guide.Approval.No, true
	case dialog == atApproval:
		answer, keys = capture.Approved, t.guide.Approval.Yes
	case intent.Fill != nil:
		answer, keys = capture.Filled, intent.Fill
	default:
		answer, keys = capture.Declined, t.guide.Form.No
	}
	t.display.keep(answer)
	return t.enter(keys)
}
