//! Has the system start the server at sign-in, and again after a crash.

mod environment;
mod manager;

use std::time::{Duration, Instant};

use calzone_client::{Home, Lock, variable};
use calzone_core::{Error, Result, err};

use self::environment::Environment;
use self::manager::{Manager, Service};
use super::serve::Place;
use crate::client::find_or_start;
use crate::progress::Meter;
use crate::terminal;

const START_TIME: Duration = Duration::from_secs(30);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install and start the service, in place of any server that runs now
    #[command(after_help = "Example:\n  calzone service install --allow-origin https://calzone.example.org")]
    Install {
        #[command(flatten)]
        place: Place,
        /// Print the file for this manager, and install nothing
        #[arg(long, value_name = "MANAGER")]
        print: Option<Manager>,
    },
    /// Stop and remove the service. The data folder stays
    #[command(after_help = "Example:\n  calzone service uninstall")]
    Uninstall,
}

pub async fn service(command: Command) -> Result<()> {
    match command {
        Command::Install { place, print } => install(place, print).await,
        Command::Uninstall => {
            let was_installed = Manager::OWN.uninstall()?;
            terminal::say(if was_installed { "The service is removed." } else { "No service is installed." });
            Ok(())
        }
    }
}

async fn install(place: Place, print: Option<Manager>) -> Result<()> {
    if variable("CALZONE_URL").is_some() {
        return Err(err!(Invalid, "CALZONE_URL is set, but a service runs on this computer.").hint("Unset it."));
    }
    let home = Home::find()?;
    home.create()?;
    place.guard(&home.stored_token_or_new()?, &home)?;
    if print.is_none() {
        Manager::OWN.check()?;
    }
    let (client, is_new) = find_or_start().await?;
    let environment = Environment::of_this_shell(&client, &home).await;
    if is_new {
        super::stop::end().await?;
    }
    let environment = environment?;
    let program = std::env::current_exe().map_err(Error::internal)?.display().to_string();
    let command = [program, "serve".into(), "--no-open".into()].into_iter().chain(place.as_flags()).collect();
    let service = Service { command, variables: environment.recorded.clone(), home: &home };
    let text = print.unwrap_or(Manager::OWN).file(&service)?;

    if print.is_some() {
        terminal::say(&text);
    } else {
        super::stop::end().await?;
        let file = Manager::OWN.install(&text)?;
        terminal::say(&format!("Installed {}. Calzone is at {}", file.display(), started(&home).await?));
        terminal::note(Manager::OWN.while_signed_out());
    }
    environment.tell(print.unwrap_or(Manager::OWN), &home);
    Ok(())
}

async fn started(home: &Home) -> Result<String> {
    let _meter = Meter::start("Starting Calzone");
    let began = Instant::now();
    while began.elapsed() < START_TIME {
        if let Lock::Held(Some(holder)) = home.look() {
            return Ok(holder.url);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Err(err!(Unavailable, "The service is installed, but its server did not come up.")
        .hint(Manager::OWN.where_it_prints(home)))
}
