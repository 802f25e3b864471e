//! HTTP: connections, the host, the token and the size of bodies.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};

use super::api::Api;
use super::assets;
use super::reply::{Refusal, Reply, Result};
use crate::project;

/// The most bytes in the body of a job. Other requests may carry files, as a project does.
const LARGEST_JOB: usize = 16 << 20;
/// The longest pause within a body. A client that stalls would otherwise keep its memory for ever.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// The most requests that are worked on at once. Others wait.
const WORKERS: usize = 16;
/// A browser logs every status of 400 and up as an error. With this header a refusal comes with
/// 200, and the same header holds its true status.
const QUIET: &str = "gridwalk-refusal";
/// Tiles may come from anywhere, and all else only from here.
const POLICY: &str = "default-src 'self'; img-src data: http: https:; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

struct Server {
    token: String,
    api: Api,
}

/// Returns only if the server cannot start.
pub fn serve(listener: std::net::TcpListener, token: String, api: Api) -> io::Result<()> {
    let server = Arc::new(Server { token, api });
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    listener.set_nonblocking(true)?;
    runtime.enable_all().max_blocking_threads(WORKERS).build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // The process is out of file handles, until some connections close.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let server = server.clone();
            let service = service_fn(move |request| server.clone().respond(request));
            let mut http = http1::Builder::new();
            tokio::spawn(
                http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
            );
        }
    })
}

impl Server {
    async fn respond(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> std::result::Result<Response<Full<Bytes>>, Infallible> {
        let is_quiet = request.headers().contains_key(QUIET);
        let mut reply = self.reply(request).await.unwrap_or_else(Refusal::into_reply);
        if is_quiet && !reply.status().is_success() {
            let status = std::mem::replace(reply.status_mut(), StatusCode::OK);
            reply.headers_mut().insert(QUIET, status.as_u16().into());
        }
        for (name, value) in [
            (header::CACHE_CONTROL, "no-store"),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ] {
            reply.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        Ok(reply.map(Full::from))
    }

    async fn reply(self: Arc<Self>, request: Request<Incoming>) -> Result<Reply> {
        let (head, body) = request.into_parts();
        admit_host(&head.headers)?;
        let Some(route) = head.uri.path().strip_prefix("/api/").map(str::to_owned) else {
            let asset = assets::find(head.uri.path()).filter(|_| head.method == Method::GET);
            return asset.ok_or_else(|| Refusal::not_found("there is no such page"));
        };
        self.admit_token(&head.headers)?;
        let most = if route == "jobs" { LARGEST_JOB } else { project::LARGEST };
        let body = read(body, most, LONGEST_PAUSE).await?;
        let work = move || {
            self.api.answer(&head.method, &route, head.uri.query().unwrap_or_default(), &body)
        };
        tokio::task::spawn_blocking(work).await.map_err(Refusal::bug)?
    }

    fn admit_token(&self, headers: &HeaderMap) -> Result<()> {
        let given = headers.get(header::AUTHORIZATION).map(HeaderValue::as_bytes);
        let given = given.and_then(|text| text.strip_prefix(b"Bearer ")).unwrap_or_default();
        // Every byte is compared, so the time taken tells nothing.
        let differences = given.iter().zip(self.token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        if differences == 0 && given.len() == self.token.len() {
            return Ok(());
        }
        let message = "the token is missing or wrong; use the address that `gridwalk ui` printed";
        Err(Refusal::new(StatusCode::UNAUTHORIZED, message))
    }
}

/// Another site can make its own name lead to 127.0.0.1, but its requests still carry that name.
/// Any port will do, since a tunnel may change it.
fn admit_host(headers: &HeaderMap) -> Result<()> {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    match host.as_ref().map(Authority::host) {
        Some("127.0.0.1" | "localhost") => Ok(()),
        _ => Err(Refusal::new(StatusCode::FORBIDDEN, "call this server 127.0.0.1 or localhost")),
    }
}

async fn read<B>(body: B, most: usize, longest_pause: Duration) -> Result<Bytes>
where
    B: Body<Data = Bytes, Error: std::error::Error + Send + Sync + 'static> + Unpin,
{
    let refusal = || {
        let message = format!(
            "the request is cut short, or past the limit of {} MiB; name a larger map when you start `gridwalk ui`",
            most >> 20
        );
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > most as u64 {
        return Err(refusal());
    }
    let stalled =
        |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request stalled; send it again");
    let (mut body, mut bytes) = (Limited::new(body, most), Vec::new());
    while let Some(frame) =
        tokio::time::timeout(longest_pause, body.frame()).await.map_err(stalled)?
    {
        bytes.extend_from_slice(&frame.map_err(|_| refusal())?.into_data().unwrap_or_default());
    }
    Ok(bytes.into())
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::task::{Context, Poll};

    use hyper::body::Frame;

    use super::*;

    /// It sends these bytes, and then nothing, without ending.
    struct Stalling(Option<Bytes>);

    impl Body for Stalling {
        type Data = Bytes;
        type Error = Infallible;

        fn poll_frame(
            mut self: Pin<&mut Self>,
            _: &mut Context<'_>,
        ) -> Poll<Option<std::result::Result<Frame<Bytes>, Infallible>>> {
            self.0.take().map_or(Poll::Pending, |bytes| Poll::Ready(Some(Ok(Frame::data(bytes)))))
        }
    }

    #[test]
    fn a_body_that_stalls_is_timed_out_and_a_whole_one_is_read() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let status = |refusal: Refusal| refusal.into_reply().status();
        let stalled = runtime.block_on(read(Stalling(Some("{".into())), 9, Duration::ZERO));
        assert_eq!(stalled.map_err(status), Err(StatusCode::REQUEST_TIMEOUT));
        let whole = runtime.block_on(read(Full::new(Bytes::from("{}")), 9, Duration::ZERO));
        assert_eq!(whole.map_err(status), Ok("{}".into()));
    }
}
