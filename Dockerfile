FROM python:3.11-slim

ENV PENMARK_DATA=/data PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1
WORKDIR /src
COPY requirements.txt .
RUN pip install --requirement requirements.txt
COPY . .
RUN pip install --no-deps . && useradd --create-home penmark && install -d -o penmark -m 700 /data

USER penmark
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["penmark", "serve", "--host", "0.0.0.0"]
